#include "cli/command.h"
#include "cli/print/output.h"

#include <laneway/api.h>

#include <string.h>

typedef struct subcommand {
    const char *name;
    exit_status (*run)(int argc, char **argv);
    const char *job;
} subcommand;

static const subcommand subcommands[] = {
    {"inspect", command_inspect, "list a plugin's procedures, their policies and why"},
    {"call", command_call, "make one call and print the result"},
    {"stress", command_stress, "make calls from many VMs at once and compare the results"},
    {"check", command_check, "test a plugin's claims to be thread-safe"},
    {"bench", command_bench, "measure what each policy costs"},
    {"shell", command_shell, "load plugins on demand and call them, by hand or from a script"},
    {0},
};

static exit_status print_help(void)
{
    fputs("Usage: laneway COMMAND [OPTION...] [OPERAND...]\n"
          "Runs native plugins under the concurrency policy that each needs.\n\n"
          "Commands:\n",
          output());
    for (const subcommand *each = subcommands; each->name; each++)
        fprintf(output(), "  %-9s%s\n", each->name, each->job);
    fputs("\n'laneway COMMAND --help' describes one; 'laneway --version' prints the version.\n\n"
          "Exit status:\n"
          "  0  all is well\n"
          "  1  a claim was refuted, a result was wrong, or the call signalled\n"
          "  2  bad usage, or a plugin did not load\n"
          "  3  nothing was wrong, but the test could not be completed\n",
          output());
    return EXIT_WELL;
}

static exit_status dispatch(int argc, char **argv)
{
    if (argc == 0)
        return fail(PROBLEM_USAGE, "a command is missing; 'laneway --help' lists them");
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        return print_help();
    if (strcmp(argv[0], "--version") == 0) {
        fputs("laneway " LW_VERSION "\n", output());
        return EXIT_WELL;
    }
    for (const subcommand *each = subcommands; each->name; each++)
        if (strcmp(argv[0], each->name) == 0)
            return each->run(argc, argv);

    for (int i = 0; i < argc; i++)
        if (strcmp(argv[i], "--json") == 0)
            output_choose_json();
    return fail(PROBLEM_USAGE, "'%s' is not a command; %s", argv[0],
                *argv[0] == '-' ? "options go after the command" : "'laneway --help' lists them");
}

int command_main(int argc, char **argv)
{
    if (!output_open())
        return EXIT_TROUBLE;
    return (int)output_close(dispatch(argc - 1, argv + 1));
}
