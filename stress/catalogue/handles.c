#include "stress/catalogue/handles.h"

#include "stress/text/names.h"

#include <string.h>

static const char making[] = "create new open init alloc make start begin compile connect factory";
static const char held[] = "handle token ptr pointer ctx context session cursor iter conn sock "
                           "map tree stem queue stack list table";

enum { CREATOR = 1 << 16, SELF_SUFFICIENT = 3, LONGEST_PREFIX = 256 };

static bool is_named_as_handle(const lw_parameter *parameter)
{
    return parameter->type.kind == LW_KIND_OBJECT ||
           (parameter->type.kind != LW_KIND_STRING && name_suggests(parameter->name, held)) ||
           name_suggests(parameter->name, "handle");
}

size_t rate_as_maker(const lw_proc_info *info)
{
    const lw_signature *signature = info->signature;
    bool needs_one = signature && signature->count > 0 && is_named_as_handle(signature->parameters);
    size_t rating = needs_one ? 1 : 1 + SELF_SUFFICIENT;
    return rating + (name_suggests(without_namespace(info->name), making) ? CREATOR : 0);
}

/* Higher is likelier; 0 if its result does not fit. A shared prefix keeps a family together. */
static size_t rank(const listed_proc *listed, const lw_proc_info *taker, lw_type wanted)
{
    const lw_proc_info *maker = &listed->info;
    const lw_signature *signature = maker->signature;
    if (!signature || maker == taker || signature->result.kind != wanted.kind ||
        signature->result.dimensions != wanted.dimensions)
        return 0;
    size_t shared = 0;
    while (maker->name[shared] && maker->name[shared] == taker->name[shared] &&
           shared < LONGEST_PREFIX)
        shared++;
    return listed->maker_rating + 2 * shared;
}

static size_t handle_position(const lw_signature *signature)
{
    for (size_t i = 0; i < signature->count; i++)
        if (is_named_as_handle(&signature->parameters[i]))
            return i;
    return 0;
}

handle_guess guess_handle(const listed_plugin *plugin, size_t index)
{
    const lw_proc_info *taker = &plugin->procs[index].info;
    handle_guess guess = {.position = handle_position(taker->signature)};
    if (taker->signature->count == 0)
        return guess;

    const lw_parameter *parameter = &taker->signature->parameters[guess.position];
    size_t ranks[MOST_MAKERS] = {0};
    for (size_t i = 0; i < plugin->info.proc_count; i++) {
        size_t score = rank(&plugin->procs[i], taker, parameter->type);
        size_t place = MOST_MAKERS;
        for (; place > 0 && score > ranks[place - 1]; place--) {
            if (place < MOST_MAKERS) {
                ranks[place] = ranks[place - 1];
                guess.makers[place] = guess.makers[place - 1];
            }
        }
        if (place < MOST_MAKERS) {
            ranks[place] = score;
            guess.makers[place] = i;
            guess.count += guess.count < MOST_MAKERS;
        }
    }
    bool is_creator = name_suggests(without_namespace(taker->name), making);
    bool has_creator = ranks[0] >= CREATOR && parameter->type.kind != LW_KIND_STRING;
    guess.likely =
        guess.count > 0 && (is_named_as_handle(parameter) || (has_creator && !is_creator));
    guess.certain = has_creator && is_named_as_handle(parameter);
    while (guess.certain && ranks[guess.count - 1] < CREATOR)
        guess.count--;
    return guess;
}
