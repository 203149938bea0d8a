/* The subcommands. Each gets its own name as argv[0], and gives the exit status. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

typedef enum exit_status {
    EXIT_WELL = 0,
    EXIT_WRONG = 1,   /* a claim was refuted, a result was wrong or the call signalled */
    EXIT_TROUBLE = 2, /* bad usage, a plugin that did not load, or output that was lost */
    EXIT_UNTESTED = 3 /* nothing was refuted, but something could not be tested */
} exit_status;

/* The status of a run that had both. */
static inline exit_status worse_status(exit_status one, exit_status other)
{
    if (one == EXIT_TROUBLE || other == EXIT_TROUBLE)
        return EXIT_TROUBLE;
    return one == EXIT_WRONG || other == EXIT_WELL ? one : other;
}

/* What the launcher calls, with the program's own arguments. */
__attribute__((visibility("default"))) int command_main(int argc, char **argv);

exit_status command_inspect(int argc, char **argv);
exit_status command_call(int argc, char **argv);
exit_status command_stress(int argc, char **argv);
exit_status command_check(int argc, char **argv);
exit_status command_bench(int argc, char **argv);
exit_status command_shell(int argc, char **argv);

#endif
