/* Hashes. Random draws and saves depend on them, so they must never change. */
#ifndef UT_BASE_HASH_H
#define UT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The finaliser of SplitMix64: every bit of the result depends on every bit of `x`. */
static inline uint64_t ut_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
    return x ^ (x >> 31);
}

/* Extends `hash` by one value. */
static inline uint64_t ut_hash_in(uint64_t hash, uint64_t value) {
    return ut_mix(hash + (value + 1) * UINT64_C(0x9E3779B97F4A7C15));
}

/* FNV-1a, mixed. */
static inline uint64_t ut_hash_bytes(const char *bytes, size_t length) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001B3);
    return ut_mix(hash);
}

/* A memo topic for what is kept about an object. Never 0. */
static inline uint64_t ut_address_key(const void *object) {
    return ut_mix((uint64_t)(uintptr_t)object) | 1;
}

/* How actions, goals and claims are told apart across brains. Never 0. */
static inline uint64_t ut_name_key(const char *name) {
    return ut_hash_bytes(name, strlen(name)) | 1;
}

#endif
