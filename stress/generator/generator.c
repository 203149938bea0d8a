/* Several sources take turns to propose a recipe: a sample for each argument. */
#include "stress/generator/generator.h"

#include "stress/calls/digest.h"
#include "stress/calls/slots.h"
#include "stress/catalogue/handles.h"
#include "stress/count.h"
#include "stress/generator/c_arguments.h"
#include "stress/generator/constants.h"
#include "stress/generator/samples.h"
#include "stress/text/text.h"

#include <stdlib.h>
#include <string.h>

/* Arguments past the first few share their samples. */
enum { VARIED = 8, LONGEST_SIZED = 5000, NO_MAKER = MOST_MAKERS };

typedef struct recipe {
    sample samples[VARIED];
    size_t maker;   /* among the guess's, or NO_MAKER */
    size_t surplus; /* arguments for `...`, beyond the usual two */
    unsigned turn;
    bool brief;      /* optional arguments are left off */
    bool for_handle; /* it is for a set-up line */
} recipe;

typedef struct generator {
    script *calls;
    size_t first_line; /* of this procedure's */
    size_t made;
    const listed_plugin *plugin;
    size_t index;
    const lw_signature *signature;
    handle_guess handle;
    uint64_t seed;
    uint64_t random;
    constants found;
    char object[MOST_CONSTANTS * CONSTANT_SIZE]; /* with every method that the plugin calls */
} generator;

static size_t usual_count(const lw_signature *signature)
{
    return signature->count + (signature->maximum > signature->count);
}

static size_t varied_count(const generator *self)
{
    return self->signature->count < VARIED ? self->signature->count : VARIED;
}

static recipe uniform_recipe(const generator *self, sample_kind kind, size_t number, size_t turn)
{
    /* A mere guess gets only every other theme. */
    bool with_handle = self->handle.certain || (self->handle.likely && number % 2 == 0);
    recipe made = {.maker = with_handle ? 0 : NO_MAKER, .turn = turn % 2};
    for (size_t i = 0; i < VARIED; i++)
        made.samples[i] = (sample){.kind = kind, .number = number};
    return made;
}

/* Puts the sample in one argument of a plain recipe. */
static recipe focused_recipe(const generator *self, size_t position, sample focus, size_t turn)
{
    recipe made = uniform_recipe(self, SAMPLE_PLAIN, 0, turn);
    made.samples[position] = focus;
    if (position == self->handle.position && !self->handle.certain)
        made.maker = NO_MAKER;
    return made;
}

static bool write_call(generator *self, FILE *out, size_t index, const recipe *how, problem *why);

/* `name` is the result's, or NULL for a call to test. */
static bool add_line(generator *self, const char *name, size_t index, const recipe *how,
                     problem *why)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return problem_no_memory(why);
    if (name)
        fprintf(out, "%s = ", name);
    bool ok = write_call(self, out, index, how, why);
    if (!text_finish(out, &text))
        return problem_no_memory(why);
    if (ok && !script_has(self->calls, self->first_line, text)) {
        ok = script_add(self->calls, text, NULL, why);
        self->made += !name;
    }
    free(text);
    return ok;
}

/* Writes $NAME, and sees that a set-up line gives it. A maker's own handle is made likewise. */
static bool write_handle(generator *self, FILE *out, size_t maker, const recipe *how, bool nested,
                         problem *why)
{
    const char *made_by = self->plugin->procs[maker].info.name;
    uint64_t digest = digest_bytes((uint64_t)how->turn * 2 + nested, made_by, strlen(made_by));
    char name[16];
    snprintf(name, sizeof name, "h%06x", (unsigned)(digest & 0xFFFFFF));
    fprintf(out, "$%s", name);
    recipe making = uniform_recipe(self, SAMPLE_PLAIN, 0, how->turn);
    making.maker = nested ? NO_MAKER : 0;
    making.brief = making.for_handle = true;
    return script_find(self->calls, name) != NO_LINE || add_line(self, name, maker, &making, why);
}

static bool write_sample(const generator *self, FILE *out, const lw_parameter *parameter,
                         sample wanted, problem *why)
{
    if (parameter->type.kind == LW_KIND_OBJECT)
        wanted = (sample){.kind = SAMPLE_TEXT, .text = self->object};
    char *word = sample_word(parameter, wanted);
    if (word)
        word_write(out, word);
    free(word);
    return word || problem_no_memory(why);
}

static bool write_call(generator *self, FILE *out, size_t index, const recipe *how, problem *why)
{
    const lw_proc_info *info = &self->plugin->procs[index].info;
    const lw_signature *signature = info->signature;
    bool is_maker = how->for_handle;
    handle_guess handle = is_maker ? guess_handle(self->plugin, index) : self->handle;
    bool takes_handle = how->maker < handle.count && (handle.likely || !is_maker);
    size_t count = how->brief ? signature->minimum : usual_count(signature) + how->surplus;

    word_write(out, info->name);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        sample wanted = how->samples[i % VARIED];
        /* By name, so that what one procedure stores under a key, another looks up. */
        const lw_parameter *parameter = parameter_at(signature, i);
        wanted.random += digest_bytes(self->seed + (i >= signature->count), parameter->name,
                                      strlen(parameter->name));
        wanted.turn = how->turn;
        fputc(' ', out);
        ok = takes_handle && i == handle.position
                 ? write_handle(self, out, handle.makers[how->maker], how, is_maker, why)
                 : write_sample(self, out, parameter, wanted, why);
    }
    return ok;
}

/* Each source gives its recipe `number`, or false once it has no more. */
typedef bool source(generator *self, size_t number, recipe *next);

/* In pairs, since two VMs that compute the same thing can hide a race. */
static bool from_themes(generator *self, size_t number, recipe *next)
{
    size_t theme = number / 2;
    *next = uniform_recipe(self, theme ? SAMPLE_THEMED : SAMPLE_PLAIN, theme, number);
    return theme < THEMES;
}

/* Each maker in turn and then none, in case the guess is wrong. */
static bool from_handles(generator *self, size_t number, recipe *next)
{
    *next = uniform_recipe(self, SAMPLE_PLAIN, 0, number);
    next->maker = number / 2;
    next->brief = next->maker > self->handle.count;
    if (next->brief && self->handle.likely)
        next->maker = 0;
    return number / 2 <= self->handle.count + 1;
}

static bool is_varied(const generator *self, size_t position)
{
    return !self->handle.certain || position != self->handle.position;
}

static bool from_edges(generator *self, size_t number, recipe *next)
{
    size_t count = varied_count(self);
    if (count == 0)
        return false;
    sample edge = {.kind = SAMPLE_EDGE, .number = number / count};
    *next = focused_recipe(self, number % count,
                           is_varied(self, number % count) ? edge : (sample){0}, 0);
    return edge.number < EDGES;
}

/* The constants that fit a parameter, best first. */
static bool constant_for(const generator *self, lw_type type, size_t number, sample *chosen)
{
    const constants *found = &self->found;
    const constant_list *const *lists = (const constant_list *const[]){NULL};
    const constant_list *const whole[] = {&found->compared, &found->mentioned, NULL};
    const constant_list *const real[] = {&found->reals, &found->compared, NULL};
    const constant_list *const text[] = {&found->words, &found->compared, &found->sentences, NULL};
    if (type.kind == LW_KIND_INT || type.kind == LW_KIND_DECIMAL)
        lists = whole;
    else if (type.kind == LW_KIND_FLOAT)
        lists = real;
    else if (type.kind == LW_KIND_STRING || type.kind == LW_KIND_BINARY)
        lists = text;
    for (; *lists && number >= (*lists)->count; lists++)
        number -= (*lists)->count;
    if (*lists)
        *chosen = (sample){.kind = SAMPLE_TEXT, .text = (*lists)->items[number]};
    return *lists;
}

/* A number in the code may be a length, which must be met or passed. */
static bool size_for(const generator *self, lw_type type, size_t number, sample *chosen)
{
    const constant_list *sizes = &self->found.compared;
    bool has_length = type.dimensions || type.kind == LW_KIND_STRING || type.kind == LW_KIND_BINARY;
    if (!has_length || number / 2 >= sizes->count)
        return false;
    size_t size = strtoul(sizes->items[number / 2], NULL, 10) + number % 2;
    *chosen = (sample){.kind = size <= LONGEST_SIZED ? SAMPLE_SIZED : SAMPLE_PLAIN, .number = size};
    return true;
}

typedef bool supply(const generator *self, lw_type type, size_t number, sample *chosen);

/* Goes round the parameters, giving each the next sample that the supply has for it. */
static bool from_supply(generator *self, supply *offer, size_t number, recipe *next)
{
    size_t left = number;
    for (size_t round = 0; round <= number; round++) {
        for (size_t i = 0; i < varied_count(self); i++) {
            sample chosen;
            if (is_varied(self, i) &&
                offer(self, self->signature->parameters[i].type, round, &chosen) && left-- == 0) {
                *next = focused_recipe(self, i, chosen, round);
                return true;
            }
        }
    }
    return false;
}

static bool from_constants(generator *self, size_t number, recipe *next)
{
    return from_supply(self, constant_for, number, next);
}

static bool from_sizes(generator *self, size_t number, recipe *next)
{
    return from_supply(self, size_for, number, next);
}

/* Other lists for `...`: none, a few more, and then to meet or pass each number in the code. */
static bool from_counts(generator *self, size_t number, recipe *next)
{
    enum { FEW = 3, LONGEST_LIST = 100 };
    const constant_list *counts = &self->found.compared;
    size_t usual = usual_count(self->signature);
    if (usual == self->signature->count || number >= FEW + 2 * counts->count)
        return false;
    size_t count = number < FEW ? usual + number
                                : strtoul(counts->items[(number - FEW) / 2], NULL, 10) + number % 2;
    *next = uniform_recipe(self, SAMPLE_PLAIN, 0, number);
    next->brief = number == 0;
    next->surplus = count > usual && count <= LONGEST_LIST ? count - usual : 0;
    return true;
}

/* For what takes several arguments to be right at once: by turns, a combination of their best
 * constants, and a random mix of constants and themes. */
static bool from_mixing(generator *self, size_t number, recipe *next)
{
    enum { BEST = 3 };
    bool at_random = number % 2;
    size_t combination = number / 2;
    *next = uniform_recipe(self, SAMPLE_THEMED, !at_random, combination);
    for (size_t i = 0; i < varied_count(self); i++) {
        sample *each = &next->samples[i];
        size_t rank = at_random ? random_below(&self->random, 1 + number) : combination % BEST;
        combination /= is_varied(self, i) ? BEST : 1;
        each->number = random_below(&self->random, THEMES);
        if (!at_random || random_below(&self->random, 2))
            constant_for(self, self->signature->parameters[i].type, rank, each);
        each->random = self->random;
    }
    return number < GENERATED_CALLS;
}

static bool take_turns(generator *self, size_t most, problem *why)
{
    static const struct {
        source *propose;
        size_t share;
    } sources[] = {{from_themes, 6}, {from_counts, 4}, {from_handles, 2}, {from_constants, 8},
                   {from_sizes, 2},  {from_mixing, 4}, {from_edges, 2}};
    bool any = true;
    for (size_t round = 0; any; round++) {
        any = false;
        for (size_t i = 0; i < COUNT(sources); i++) {
            size_t share = sources[i].share;
            recipe next;
            for (size_t k = 0; k < share && self->made < most &&
                               sources[i].propose(self, round * share + k, &next);
                 k++) {
                any = true;
                if (!add_line(self, NULL, self->index, &next, why))
                    return false;
            }
        }
    }
    return true;
}

/* Leaves out what is only part of a descriptor, such as a format that makes one. */
static void describe_object(generator *self)
{
    const constant_list *descriptors = &self->found.descriptors;
    char *end = self->object;
    for (size_t i = 0; i < descriptors->count; i++) {
        const char *each = descriptors->items[i];
        size_t bars = 0;
        for (const char *at = each; *at; at++)
            bars += *at == '|';
        if (bars == 3 && !strpbrk(each, "%;"))
            end += sprintf(end, "%s%s", end > self->object ? ";" : "", each);
    }
}

bool generate_calls(script *calls, const listed_plugin *plugin, size_t index, uint64_t seed,
                    size_t most, problem *why)
{
    const listed_proc *proc = &plugin->procs[index];
    if (!proc->info.signature)
        return true;
    if (proc->info.prototype)
        return generate_c_calls(calls, plugin, index, seed, most, why);
    generator *self = calloc(1, sizeof *self);
    if (!self)
        return problem_no_memory(why);
    self->calls = calls;
    self->first_line = calls->count;
    self->plugin = plugin;
    self->index = index;
    self->signature = proc->info.signature;
    self->handle = guess_handle(plugin, index);
    self->seed = seed;
    self->random = digest_bytes(seed, proc->info.name, strlen(proc->info.name));
    if (self->signature->count > 0)
        constants_find(&self->found, plugin, proc->address);
    describe_object(self);
    /* An object for the plugin to call back is likelier than one that the plugin made. */
    if (*self->object &&
        self->signature->parameters[self->handle.position].type.kind == LW_KIND_OBJECT)
        self->handle.likely = self->handle.certain = false;

    bool ok = take_turns(self, self->signature->count > 0 || most == 0 ? most : 1, why);
    free(self);
    return ok;
}
