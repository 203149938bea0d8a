/* 64-bit hashes, by which outcomes are compared, and random numbers made from them. */
#ifndef STRESS_CALLS_DIGEST_H
#define STRESS_CALLS_DIGEST_H

#include <laneway/proc.h>

#include <stdint.h>

/* Mixes in every slot, and every child's. Allocates nothing of its own. */
uint64_t digest_value(uint64_t digest, lw_value *value);
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t length);
uint64_t digest_number(uint64_t digest, uint64_t number);

/* As digest_value, but leaves out the addresses that a C function gives, which vary. */
uint64_t digest_typed(uint64_t digest, lw_value *value, lw_type type);

/* The numbers depend only on the state, so that a run can be repeated. */
size_t random_below(uint64_t *state, size_t bound);

#endif
