/* Moving values between rows, and keeping each agent's best. */

UT_INLINE uint32_t bits_at(const ut_mask *mask, uint32_t i) {
    return (uint32_t)(mask->word[i / 64] >> i % 64) & ALL_LANES;
}

static void raise_rows(float *score, float amount, uint32_t count, const ut_mask *rows) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf was = v_load(score + i);
        v_store(score + i, v_pick(v_from_bits(bits_at(rows, i)), v_add(was, v_set(amount)), was));
    }
}

static void fill(float *score, float value, uint32_t count, const ut_mask *rows) {
    for (uint32_t i = 0; i < count; i += LANES)
        v_store(score + i, v_pick(v_from_bits(bits_at(rows, i)), v_set(value), v_load(score + i)));
}

UT_INLINE uint32_t lead_lanes(const ut_bid *bid, const ut_leaders *leaders, uint32_t live,
                              uint32_t i) {
    vf score = v_pick(v_from_bits(live), v_load(bid->score + i), v_set(-1)),
       best = v_load(leaders->score + i);
    vm wins = v_lt(best, score);
    v_store(leaders->score + i, v_max(score, best));
    v_mark(leaders->action + i, wins, bid->action);
    if (bid->targets) {
        v_mark(leaders->target + i, wins, bid->target);
        v_mark(leaders->place + i, wins, bid->place);
    }
    return v_bits(v_le(best, score)) & ~v_bits(wins);
}

static void lead(const ut_bid *bid, const ut_leaders *leaders, uint32_t count, ut_mask *keep) {
    const ut_bid own = *bid; /* Copies, which no store can change. */
    const ut_leaders columns = *leaders;
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t live = keep->word[first / 64], ties = 0;
        for (uint32_t i = 0; i < 64 && live >> i; i += LANES)
            ties |=
                (uint64_t)lead_lanes(&own, &columns, (uint32_t)(live >> i) & ALL_LANES, first + i)
                << i;
        keep->word[first / 64] = ties;
    }
}

static void pack(const void *from, const ut_mask *mask, const uint8_t *rows, uint32_t count,
                 void *to) {
#ifdef HAVE_COMPRESS
    (void)rows;
    for (uint32_t i = 0, done = 0; done < count; i += LANES) {
        uint32_t bits = bits_at(mask, i);
        v_store((float *)to + done, v_compress(v_load((const float *)from + i), bits));
        done += (uint32_t)__builtin_popcount(bits);
    }
#else
    (void)mask;
    for (size_t i = 0; i < count; i++)
        memmove((char *)to + 4 * i, (const char *)from + 4 * (size_t)rows[i], 4);
#endif
}
