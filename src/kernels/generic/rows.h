/* Moving values between rows, and keeping each agent's best. */

UT_INLINE uint32_t bits_at(const ut_mask *mask, uint32_t i) {
    return (uint32_t)(mask->word[i / 64] >> i % 64) & ALL_LANES;
}

static void add_to_rows(float *score, float amount, uint32_t count, const ut_mask *rows) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf was = v_load(score + i);
        v_store(score + i, v_pick(v_from_bits(bits_at(rows, i)), v_add(was, v_set(amount)), was));
    }
}

static void fill(float *score, float value, uint32_t count, const ut_mask *rows) {
    for (uint32_t i = 0; i < count; i += LANES)
        v_store(score + i, v_pick(v_from_bits(bits_at(rows, i)), v_set(value), v_load(score + i)));
}

UT_INLINE uint32_t keep_higher_lanes(const ut_scores *scores, const ut_best *best_so_far,
                                     uint32_t live, uint32_t i) {
    vf score = v_pick(v_from_bits(live), v_load(scores->score + i), v_set(-1)),
       best = v_load(best_so_far->score + i);
    vm wins = v_lt(best, score);
    v_store(best_so_far->score + i, v_max(score, best));
    v_mark(best_so_far->action + i, wins, scores->action);
    if (scores->targets) {
        v_mark(best_so_far->target + i, wins, scores->target);
        v_mark(best_so_far->place + i, wins, scores->place);
    }
    return v_bits(v_le(best, score)) & ~v_bits(wins);
}

static void keep_higher(const ut_scores *scores, const ut_best *best_so_far, uint32_t count,
                        ut_mask *keep) {
    const ut_scores own = *scores; /* Copies, which no store can change. */
    const ut_best columns = *best_so_far;
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t live = keep->word[first / 64], ties = 0;
        for (uint32_t i = 0; i < 64 && live >> i; i += LANES)
            ties |= (uint64_t)keep_higher_lanes(&own, &columns, (uint32_t)(live >> i) & ALL_LANES,
                                                first + i)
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
