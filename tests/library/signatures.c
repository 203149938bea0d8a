#include "tests/fixture/fixture.h"

#include <ctype.h>

HOST_FUNCTION(do_nothing)
{
    return LW_OK;
}

/* NULL if the declaration is refused. */
static const lw_signature *parse(const char *returns, const char *arguments)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "host.p%d", count++);
    lw_definition definition = {
        .name = name, .returns = returns, .arguments = arguments, .function = do_nothing};
    lw_proc *proc;
    lw_status status = lw_define(main_vm(), &definition, &proc);
    if (status == LW_OK)
        return lw_describe(proc)->signature;
    assert_status(status, LW_BAD_SIGNATURE);
    assert_absent(name);
    return NULL;
}

static const lw_signature *parse_valid(const char *returns, const char *arguments)
{
    const lw_signature *signature = parse(returns, arguments);
    if (!signature)
        fail_msg("refused: \"%s\", \"%s\"", returns, arguments);
    return signature;
}

static const lw_type types[] = {
    {".int", LW_KIND_INT, 0, NULL},         {".float", LW_KIND_FLOAT, 0, NULL},
    {".string", LW_KIND_STRING, 0, NULL},   {".binary", LW_KIND_BINARY, 0, NULL},
    {".boolean", LW_KIND_BOOLEAN, 0, NULL}, {".decimal", LW_KIND_DECIMAL, 0, NULL},
    {".object", LW_KIND_OBJECT, 0, NULL},   {".ns..class", LW_KIND_OBJECT, 0, NULL},
    {".a..b..c", LW_KIND_OBJECT, 0, NULL},  {"reference .ns..class", LW_KIND_OBJECT, 0, NULL},
    {".string[]", LW_KIND_STRING, 1, NULL}, {".int[3]", LW_KIND_INT, 1, NULL},
};

static void assert_type(const lw_type *type, const lw_type *expected)
{
    assert_string_equal(type->text, expected->text);
    assert_int_equal(type->kind, expected->kind);
    assert_int_equal(type->dimensions, expected->dimensions);
}

TEST(each_type_has_its_kind)
{
    for (size_t i = 0; i < COUNT(types); i++)
        assert_type(&parse_valid(types[i].text, "")->result, &types[i]);
}

TEST(dimensions_are_counted_in_every_form)
{
    assert_int_equal(parse_valid(".int[*]", "")->result.dimensions, 1);
    assert_int_equal(parse_valid(".int[1 to 5]", "")->result.dimensions, 1);
    assert_int_equal(parse_valid(".int[*, 3, 1 TO 5]", "")->result.dimensions, 3);
    assert_int_equal(parse_valid("", "a=.int[2,2],b=.int")->count, 2);
}

TEST(blank_text_means_void_and_no_arguments)
{
    const char *blanks[] = {NULL, "", " "};
    for (size_t i = 0; i < COUNT(blanks); i++) {
        const lw_signature *signature = parse_valid(blanks[i], blanks[i]);
        assert_type(&signature->result, &(lw_type){".void", LW_KIND_VOID, 0, NULL});
        assert_int_equal(signature->count, 0);
        assert_int_equal(signature->maximum, 0);
    }
}

TEST(a_default_fixes_the_type_and_makes_the_argument_optional)
{
    static const struct {
        const char *declaration, *fallback;
        lw_kind kind;
    } cases[] = {
        {"a=12", "12", LW_KIND_INT},
        {"a=-3", "-3", LW_KIND_INT},
        {"a=1.5", "1.5", LW_KIND_FLOAT},
        {"a=''", "", LW_KIND_STRING},
        {"a='12'", "12", LW_KIND_STRING},
        {"a='It''s, OK'", "It's, OK", LW_KIND_STRING},
        {"a=\"say \"\"it's\"\"\"", "say \"it's\"", LW_KIND_STRING},
        {"mode=r", "r", LW_KIND_STRING},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const lw_signature *signature = parse_valid("", cases[i].declaration);
        assert_int_equal(signature->count, 1);
        assert_int_equal(signature->minimum, 0);
        assert_true(signature->parameters[0].optional);
        assert_string_equal(signature->parameters[0].fallback, cases[i].fallback);
        assert_int_equal(signature->parameters[0].type.kind, cases[i].kind);
    }
}

TEST(an_ellipsis_has_no_maximum)
{
    const lw_signature *signature = parse_valid("", "a=.int, ... = .string");
    assert_string_equal(signature->parameters[1].name, "...");
    assert_int_equal(signature->count, 2);
    assert_int_equal(signature->minimum, 1);
    assert_int_equal(signature->maximum, SIZE_MAX);
}

TEST(a_name_may_start_like_a_keyword)
{
    const lw_parameter *parameter = parse_valid("", "exposed=.int")->parameters;
    assert_string_equal(parameter->name, "exposed");
    assert_false(parameter->exposed);
}

TEST(invalid_declarations_are_refused)
{
    static const char *const arguments[] = {".int,.int",
                                            "a=.int;b=.int",
                                            "a=.",
                                            "a=.int,,b=.int",
                                            ",a=.int",
                                            "a=.int,",
                                            "a=.void",
                                            "?...=.int",
                                            "...=.int,a=.int",
                                            "...=1",
                                            "a='open",
                                            "a='open''",
                                            "a",
                                            "a=",
                                            "=.int",
                                            "a=.int[",
                                            "a=.int[1 to]",
                                            "a=.ns..",
                                            "a=.int b=.int",
                                            ","};
    static const char *const returns[] = {".", "int", ".int,.int", ".int]", "reference", "1"};
    for (size_t i = 0; i < COUNT(arguments); i++)
        if (parse(".int", arguments[i]))
            fail_msg("accepted: %s", arguments[i]);
    for (size_t i = 0; i < COUNT(returns); i++)
        if (parse(returns[i], ""))
            fail_msg("accepted: %s", returns[i]);
}

static void assert_uncallable(const char *name, const char *field, const char *declaration)
{
    lw_proc *proc = find(main_vm(), name);
    assert_null(lw_describe(proc)->signature);
    assert_non_null(lw_describe(proc)->problem);
    assert_status(lw_call(proc, 0, NULL, NULL), LW_BAD_SIGNATURE);
    assert_error_has("RXPA_IMPORT_SIGNATURE_INVALID");
    assert_error_has("flawed.rxplugin");
    assert_error_has(name);
    assert_error_has(field);
    assert_error_has(declaration);
}

TEST(an_invalid_declaration_hurts_only_its_own_callers)
{
    struct mock *mock = new_mock("flawed", MOCK_UNMARKED);
    mock->quiet = true;
    mock_add(mock, "first", note_run, ".int", "a=.int;b=.int");
    mock_add(mock, "second", note_run, ".int[", "");
    mock_add(mock, "sound", note_run, ".INT", " ");
    load(main_vm(), mock->path);
    assert_uncallable("flawed.first", "argument", "a=.int;b=.int");
    assert_uncallable("flawed.second", "return", ".int[");
    call_for_int(main_vm(), "flawed.sound");
    assert_journal("ran");

    const lw_proc_info *sound = lw_describe(find(main_vm(), "flawed.sound"));
    assert_string_equal(sound->returns, ".INT");
    assert_string_equal(sound->arguments, " ");
    assert_null(sound->problem);
}

static char *spell_freely(char *end, const char *token)
{
    end = stpcpy(end, &"  "[random_below(3)]);
    for (; *token; token++)
        *end++ = (char)(random_below(2) ? toupper(*token) : *token);
    return stpcpy(end, &"  "[random_below(3)]);
}

static char *spell_parameter(char *end, const lw_parameter *parameter)
{
    end = spell_freely(end, parameter->exposed ? "expose " : "");
    end = spell_freely(end, parameter->optional ? "?" : "");
    end = stpcpy(end, parameter->name);
    end = spell_freely(end, "=");
    return spell_freely(end, parameter->type.text);
}

TEST(blanks_and_letter_case_are_free)
{
    static const char *const names[] = {"a", "key", "row_2", "to", "x9"};
    for (int round = 0; round < 1000; round++) {
        lw_parameter expected[COUNT(names)];
        char text[512] = "";
        char *end = text;
        size_t count = random_below(COUNT(names) + 1);
        size_t required = random_below(count + 1);
        for (size_t i = 0; i < count; i++) {
            expected[i] = (lw_parameter){names[i], RANDOM_ITEM(types), NULL, i >= required, false};
            expected[i].exposed = random_below(2);
            end = spell_parameter(stpcpy(end, i > 0 ? "," : ""), &expected[i]);
        }
        const lw_signature *signature = parse_valid("", text);
        assert_int_equal(signature->count, count);
        assert_int_equal(signature->minimum, required);
        assert_int_equal(signature->maximum, count);
        for (size_t i = 0; i < count; i++) {
            const lw_parameter *parameter = &signature->parameters[i];
            assert_string_equal(parameter->name, expected[i].name);
            assert_type(&parameter->type, &expected[i].type);
            assert_int_equal(parameter->optional, expected[i].optional);
            assert_int_equal(parameter->exposed, expected[i].exposed);
            assert_null(parameter->fallback);
        }
    }
}

TEST(a_damaged_declaration_is_refused_or_is_consistent)
{
    static const char damage[] = ".,=?[]*'\" -1e\xff";
    for (int round = 0; round < 3000; round++) {
        char text[] = "expose a=reference .n..c[1 to 5,*],?b=.int,c='x''y',d=-1.5,...=.float";
        for (size_t edits = 1 + random_below(2); edits > 0; edits--)
            text[random_below(sizeof text - 1)] = RANDOM_ITEM(damage);
        const lw_signature *signature = parse("", text);
        for (size_t i = 0; signature && i < signature->count; i++) {
            const lw_parameter *parameter = &signature->parameters[i];
            assert_in_range(signature->count, signature->minimum, signature->maximum);
            assert_string_not_equal(parameter->name, "");
            assert_type(&parse_valid(parameter->type.text, "")->result, &parameter->type);
        }
    }
}
