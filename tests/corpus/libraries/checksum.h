/* A shared library for plugins to depend on, with an old interface and a reentrant one. */
#ifndef TESTS_CORPUS_LIBRARIES_CHECKSUM_H
#define TESTS_CORPUS_LIBRARIES_CHECKSUM_H

typedef struct checksum_context checksum_context;

/* Works in a static context. */
unsigned checksum(const char *text);

/* The caller frees the context. NULL if memory is short. */
checksum_context *checksum_open(void);
unsigned checksum_in(checksum_context *context, const char *text);

#endif
