#include "stress/generator/c_arguments.h"

#include "stress/calls/digest.h"
#include "stress/count.h"
#include "stress/generator/constants.h"
#include "stress/generator/samples.h"
#include "stress/text/names.h"
#include "stress/text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    DEEPEST_MAKER = 3,
    PLAIN_ROUNDS = 6,
    ROUNDS = 48,
    LARGEST_INPUT = 4096,
    OUTPUT_ROOM = 1024,
    STRUCT_ROOM = 65536,
    UNSIZED_BYTES = 64
};

/* What parameters of these names take, in functions of these. "" is any. */
static const struct custom {
    const char *functions;
    const char *parameters;
    lw_kind kind;
    const char *words[4];
} customs[] = {
    {"gensalt", "prefix", LW_KIND_STRING, {"$1$", "$5$", "$6$"}},
    {"gensalt", "count", LW_KIND_INT, {"0"}},
    {"", "salt setting", LW_KIND_STRING, {"ab", "Kq", "x9"}},
    {"time", "format fmt", LW_KIND_STRING, {"%Y-%m-%d", "%H:%M:%S", "%a %b %e"}},
    {"", "format fmt", LW_KIND_STRING, {"amber", "cedar lane"}},
    {"", "delim sep", LW_KIND_STRING, {" ", " ,"}},
    {"", "sql query", LW_KIND_STRING, {"select 1;", "select 6 * 7;", "select upper('elm');"}},
    {"", "locale", LW_KIND_STRING, {"C", "C.UTF-8"}},
    {"", "mode", LW_KIND_STRING, {"w", "w+"}},
    {"", "optstring", LW_KIND_STRING, {"ab:c", "a:bc"}},
    {"", "nptr", LW_KIND_STRING, {"42", "-7.5e3 rest", "0x1f"}},
    {"getpw getgr getsp", "name", LW_KIND_STRING, {"root", "daemon", "bin"}},
    {"env", "name", LW_KIND_STRING, {"AMBER", "CEDAR", "PATH"}},
    {"putenv", "", LW_KIND_STRING, {"AMBER=1", "CEDAR=2"}},
    {"proto serv", "proto", LW_KIND_STRING, {"tcp", "udp"}},
    {"getproto", "name", LW_KIND_STRING, {"tcp", "udp", "icmp"}},
    {"getserv", "name", LW_KIND_STRING, {"http", "ssh", "domain"}},
    {"inet_", "cp src", LW_KIND_STRING, {"192.0.2.1", "198.51.100.7"}},
    {"ether_", "asc", LW_KIND_STRING, {"2:0:0:0:0:1", "2:a:b:c:d:e"}},
    {"", "base radix", LW_KIND_INT, {"10", "16", "0"}},
    {"", "uid gid fd", LW_KIND_INT, {"0", "1", "2"}},
    {"", "flags options", LW_KIND_INT, {"0"}},
    {"", "nbyte", LW_KIND_INT, {"-1"}},
};

typedef struct inventor {
    script *calls;
    size_t first_line;
    const listed_plugin *plugin;
    uint64_t seed;
    constants found;
    problem *why;
} inventor;

/* One call, while its words are chosen. */
typedef struct draft {
    const lw_proc_info *info;
    size_t round;
    size_t depth;                         /* 0 unless it makes a handle for another */
    int64_t lengths[LW_MAX_C_PARAMETERS]; /* of the parameters that are lengths; else -1 */
} draft;

static const lw_c_type *c_type_at(const lw_proc_info *info, size_t position)
{
    return info->signature->parameters[position].type.c;
}

bool c_function_releases(const lw_proc_info *info)
{
    if (!info->signature || !info->prototype ||
        !name_suggests(info->name, "free close destroy release dispose finalize delete unref "
                                   "realloc"))
        return false;
    for (size_t i = 0; i < info->signature->count; i++)
        if (c_type_at(info, i)->form == LW_C_POINTER)
            return true;
    return false;
}

bool c_function_takes_plain_values(const lw_proc_info *info)
{
    for (size_t i = 0; info->signature && i < info->signature->count; i++)
        if (c_type_at(info, i)->form > LW_C_STRING || !c_type_at(info, i)->is_const)
            return false;
    return true;
}

static const char *customary_word(const draft *call, const lw_parameter *parameter)
{
    for (const struct custom *each = customs; each < customs + COUNT(customs); each++) {
        if (each->kind != parameter->type.kind ||
            (*each->functions && !name_suggests(call->info->name, each->functions)) ||
            (*each->parameters && !name_suggests(parameter->name, each->parameters)))
            continue;
        size_t count = 1;
        while (count < COUNT(each->words) && each->words[count])
            count++;
        return each->words[call->round % count];
    }
    return NULL;
}

/* Plain at first; then a theme or, by turns, a constant from the function's code. */
static sample sample_for(const inventor *self, const draft *call, size_t position)
{
    const lw_parameter *parameter = &call->info->signature->parameters[position];
    sample made = {.random = digest_bytes(self->seed + call->round / 2, parameter->name,
                                          strlen(parameter->name)),
                   .turn = call->round % 2};
    if (call->round < PLAIN_ROUNDS)
        return made;
    size_t later = call->round - PLAIN_ROUNDS;
    made.kind = SAMPLE_THEMED;
    made.number = 1 + later / 2;
    const constant_list *list = parameter->type.kind == LW_KIND_STRING  ? &self->found.words
                                : parameter->type.kind == LW_KIND_FLOAT ? &self->found.reals
                                                                        : &self->found.compared;
    if (later % 2 && later / 2 < list->count) {
        made.kind = SAMPLE_TEXT;
        made.text = list->items[later / 2];
    }
    return made;
}

static bool has_unsized_buffer(const lw_proc_info *info)
{
    for (size_t i = 0; i < info->signature->count; i++) {
        const lw_c_type *type = c_type_at(info, i);
        if (type->form != LW_C_NUMBER && type->form != LW_C_REFERENCE && type->sizing != LW_C_SIZED)
            return true;
    }
    return false;
}

/* Beside a buffer of no stated size, any integer may be a length or an index. */
static char *integer_word(const draft *call, lw_type type, const char *proposed)
{
    enum { SMALL = 16, DAY = 86400 };
    int64_t number = strtoll(proposed, NULL, 10);
    if (!type.c->is_signed && number < 0)
        number = -(number + 1);
    if (strstr(type.c->text, "time_t"))
        number = number % (INT32_MAX / DAY / 100) * 99 * (DAY + 61);
    else if (has_unsized_buffer(call->info))
        number = 1 + (int64_t)((uint64_t)number % SMALL);
    else if (type.c->width < sizeof(int64_t))
        number %= INT64_C(1) << (8 * type.c->width - 1);
    char *word;
    return asprintf(&word, "%" PRId64, number) < 0 ? NULL : word;
}

static char *hex_word(const void *bytes, size_t size)
{
    char *word = calloc(2 * size + 1, 1);
    for (size_t i = 0; word && i < size; i++)
        sprintf(word + 2 * i, "%02x", ((const unsigned char *)bytes)[i]);
    return word;
}

static char *calendar_word(sample from)
{
    time_t when = (time_t)random_below(&from.random, INT32_MAX) + from.turn;
    struct tm broken;
    memset(&broken, 0, sizeof broken);
    gmtime_r(&when, &broken);
    broken.tm_zone = NULL;
    return hex_word(&broken, sizeof broken);
}

static bool is_output(const lw_parameter *parameter)
{
    const lw_c_type *type = parameter->type.c;
    return !type->is_const && (name_suggests(parameter->name, "buf dest dst out result end save") ||
                               (type->form == LW_C_STRING && type->sizing >= LW_C_LIKELY_SIZED));
}

static size_t stated_count(const draft *call, const lw_c_type *type)
{
    size_t count = type->count < LARGEST_INPUT ? type->count : LARGEST_INPUT;
    for (size_t i = 0; i < LW_MAX_C_PARAMETERS; i++)
        if (type->lengths >> i & 1 && call->lengths[i] > 0)
            count *= (size_t)call->lengths[i];
    return count < LARGEST_INPUT ? count : LARGEST_INPUT;
}

/* A length is roomy if all its buffers are for output, and else is that of the input. Of two that
 * are multiplied, the second is 1. */
static void choose_lengths(draft *call)
{
    static const int64_t sizes[] = {16, 16, 8, 32, 24, 64, 5, 100};
    size_t count = call->info->signature->count;
    memset(call->lengths, -1, sizeof call->lengths);
    for (size_t i = 0; i < count; i++) {
        const lw_parameter *buffer = &call->info->signature->parameters[i];
        unsigned lengths = buffer->type.c->lengths;
        for (size_t j = 0; j < count; j++) {
            if (!(lengths >> j & 1))
                continue;
            bool is_roomy = is_output(buffer) && c_type_at(call->info, j)->width > 1;
            int64_t wanted = is_roomy ? OUTPUT_ROOM : sizes[call->round % COUNT(sizes)];
            if (buffer->type.c->form == LW_C_POINTER && buffer->type.c->sizing != LW_C_SIZED)
                wanted = buffer->type.c->count ? (int64_t)buffer->type.c->count : STRUCT_ROOM;
            if (lengths & ((1U << j) - 1))
                wanted = 1;
            if (call->lengths[j] < 0 || wanted < call->lengths[j])
                call->lengths[j] = wanted;
        }
    }
}

static char *list_word(const draft *call, const lw_parameter *parameter, sample wanted)
{
    enum { UNSIZED_ELEMENTS = 16 };
    static const char *const options[] = {"program", "-a", "-b", "amber", "-c"};
    size_t count = stated_count(call, parameter->type.c);
    char *word;
    size_t length;
    FILE *out = open_memstream(&word, &length);
    if (!out)
        return NULL;
    for (size_t i = 0; i < (count ? count : UNSIZED_ELEMENTS); i++) {
        size_t letter = 'a' + (random_below(&wanted.random, 25) + wanted.turn);
        fputs(i ? ", " : "[", out);
        if (parameter->type.kind == LW_KIND_STRING)
            fputs(options[i ? 1 + letter % (COUNT(options) - 1) : 0], out);
        else
            fprintf(out, "%zu", parameter->type.kind == LW_KIND_BOOLEAN ? letter % 2 : letter);
    }
    fputc(']', out);
    return text_finish(out, &word);
}

static char *word_for(const inventor *self, const draft *call, size_t position)
{
    const lw_parameter *parameter = &call->info->signature->parameters[position];
    lw_type type = parameter->type;
    sample wanted = sample_for(self, call, position);
    const char *customary = customary_word(call, parameter);
    char *word;
    if (call->lengths[position] >= 0 && !(customary && *customary == '-' && type.c->is_signed))
        return asprintf(&word, "%" PRId64, call->lengths[position]) < 0 ? NULL : word;
    if (customary && (*customary != '-' || call->lengths[position] >= 0))
        return strdup(customary);
    if (type.kind == LW_KIND_OBJECT) {
        bool is_calendar = type.c->form == LW_C_POINTER && strcmp(type.c->target, "tm") == 0;
        return is_calendar && !is_output(parameter) ? calendar_word(wanted) : strdup("");
    }
    bool is_result = type.c->form == LW_C_REFERENCE && !type.c->is_const &&
                     !name_suggests(parameter->name, "string src seed");
    if (is_output(parameter) || is_result)
        return strdup("");
    if (type.c->form == LW_C_ARRAY)
        return list_word(call, parameter, wanted);

    size_t count = stated_count(call, type.c);
    if (type.c->form == LW_C_BYTES || (count && type.c->sizing == LW_C_SIZED)) {
        wanted.kind = SAMPLE_SIZED;
        wanted.number = count ? count : UNSIZED_BYTES;
    }
    word = sample_word(parameter, wanted);
    if (!word || type.kind != LW_KIND_INT)
        return word;
    char *fitting = integer_word(call, type, word);
    free(word);
    return fitting;
}

/* How likely a call of `maker` is to give a `target` that is ready for use; 0 if it gives none. A
 * result's name stands for the pointer that the call returns or else fills in. */
static size_t rank_maker(const lw_proc_info *maker, const char *target)
{
    enum { RETURNS = 100, NAMED = 200 };
    const lw_signature *signature = maker->signature;
    if (!signature || c_function_releases(maker))
        return 0;
    bool is_named = name_suggests(maker->name, "create new open init alloc make prepare comp");
    size_t rank = (size_t)(is_named ? NAMED : RETURNS) - signature->count;
    bool returns = signature->result.kind == LW_KIND_OBJECT;
    bool gives = returns && strcmp(signature->result.c->target, target) == 0;
    bool takes = false;
    for (size_t i = 0; i < signature->count; i++) {
        const lw_parameter *each = &signature->parameters[i];
        if (each->type.kind != LW_KIND_OBJECT || strcmp(each->type.c->target, target) != 0)
            continue;
        bool fills =
            !returns && each->exposed && !takes &&
            (each->type.c->form == LW_C_REFERENCE || name_suggests(maker->name, "init regcomp"));
        gives |= fills;
        takes |= !fills;
    }
    /* A `void *` could be anything. */
    return gives && !takes && (*target || is_named) ? rank : 0;
}

static const lw_proc_info *find_maker(const inventor *self, const draft *call, size_t position)
{
    const lw_c_type *type = c_type_at(call->info, position);
    if (type->form != LW_C_POINTER || call->depth == DEEPEST_MAKER ||
        strcmp(type->target, "tm") == 0 || rank_maker(call->info, type->target) > 0 ||
        (!*type->target && position > 0))
        return NULL;
    const lw_proc_info *best = NULL;
    size_t best_rank = 0;
    for (size_t i = 0; i < self->plugin->info.proc_count; i++) {
        const lw_proc_info *each = &self->plugin->procs[i].info;
        size_t rank = rank_maker(each, type->target);
        if (rank > best_rank) {
            best = each;
            best_rank = rank;
        }
    }
    return best;
}

static bool add_call(inventor *self, draft call, const char *name);

/* Writes $NAME, and sees that a set-up line gives it. */
static bool write_handle(inventor *self, FILE *out, const draft *call, const lw_proc_info *maker)
{
    draft making = {.info = maker, .round = call->round % 2, .depth = call->depth + 1};
    uint64_t digest =
        digest_bytes(making.round + 2 * making.depth, maker->name, strlen(maker->name));
    char name[16];
    snprintf(name, sizeof name, "h%06x", (unsigned)(digest & 0xFFFFFF));
    fprintf(out, "$%s", name);
    return script_find(self->calls, name) != NO_LINE || add_call(self, making, name);
}

static bool write_call(inventor *self, FILE *out, draft *call)
{
    choose_lengths(call);
    word_write(out, call->info->name);
    for (size_t i = 0; i < call->info->signature->count; i++) {
        fputc(' ', out);
        const lw_proc_info *maker = find_maker(self, call, i);
        char *word = maker ? NULL : word_for(self, call, i);
        if (word)
            word_write(out, word);
        free(word);
        if (maker ? !write_handle(self, out, call, maker) : !word && !problem_no_memory(self->why))
            return false;
    }
    return true;
}

/* `name` is the result's, or NULL for a call to test. */
static bool add_call(inventor *self, draft call, const char *name)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return problem_no_memory(self->why);
    if (name)
        fprintf(out, "%s = ", name);
    bool ok = write_call(self, out, &call);
    if (!text_finish(out, &text))
        return problem_no_memory(self->why);
    ok = ok && (script_has(self->calls, self->first_line, text) ||
                script_add(self->calls, text, NULL, self->why));
    free(text);
    return ok;
}

bool generate_c_calls(script *calls, const listed_plugin *plugin, size_t index, uint64_t seed,
                      size_t most, problem *why)
{
    const listed_proc *proc = &plugin->procs[index];
    if (c_function_releases(&proc->info))
        return true;
    inventor *self = calloc(1, sizeof *self);
    if (!self)
        return problem_no_memory(why);
    self->calls = calls;
    self->first_line = calls->count;
    self->plugin = plugin;
    self->seed = seed;
    self->why = why;
    if (proc->address && proc->info.signature->count > 0)
        constants_find(&self->found, plugin, proc->address);
    bool ok = true;
    for (size_t round = 0; ok && round < ROUNDS && round < most; round++)
        ok = add_call(self, (draft){.info = &proc->info, .round = round}, NULL);
    free(self);
    return ok;
}
