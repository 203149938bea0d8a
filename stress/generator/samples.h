/* Made-up arguments, in the notation that users write. */
#ifndef STRESS_GENERATOR_SAMPLES_H
#define STRESS_GENERATOR_SAMPLES_H

#include <laneway/proc.h>

#include <stdint.h>
#include <stdio.h>

typedef enum sample_kind {
    SAMPLE_PLAIN,  /* what the parameter's name and type suggest */
    SAMPLE_THEMED, /* in the form `number`: hex of some length, a date, a list... */
    SAMPLE_EDGE,   /* the extreme `number` */
    SAMPLE_TEXT,   /* `text`; for a string, with any printf conversions filled in */
    SAMPLE_SIZED   /* `number` characters, bytes or elements long */
} sample_kind;

enum { THEMES = 20, EDGES = 8 };

typedef struct sample {
    sample_kind kind;
    size_t number;
    const char *text;
    uint64_t random; /* decides the rest */
    unsigned turn;   /* samples that differ only in this, by 1, are different where they can be */
} sample;

/* Gives a word for value_parse, which the caller frees; NULL if memory is short. */
char *sample_word(const lw_parameter *parameter, sample wanted);

#endif
