/* The vector math libraries that the benchmark compares with, loaded if they are installed. */
#ifndef TESTS_MATH_PEERS_H
#define TESTS_MATH_PEERS_H

#include "functions.h"

typedef enum peer_id { PEER_SLEEF, PEER_LIBMVEC, PEER_COUNT } peer_id;
typedef enum level_id { LEVEL_SSE, LEVEL_AVX2, LEVEL_AVX512, LEVEL_COUNT } level_id;

extern const char *const peer_names[PEER_COUNT];
extern const char *const level_names[LEVEL_COUNT];

/* Stands for a function of one or two vectors. */
typedef void peer_function(void);

/* The least accurate version that is within 4 ulp, or null if the peer lacks the function. */
peer_function *peer_find(peer_id peer, level_id level, function_id function, format_id format);

/* The batch is a whole number of vectors. */
void peer_apply(peer_function *function, level_id level, const batch *calls, void *results);

#endif
