/* Charts, through gnuplot. It gets its script on standard input and gives the SVG on standard
 * output, so no shell is involved, and it never sees the file's name. */
#include "bench/machine.h"
#include "cli/bench/report.h"
#include "cli/memory.h"
#include "cli/print/escape.h"
#include "cli/print/output.h"
#include "stress/count.h"
#include "stress/text/text.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* There is no background, and these read on white and on black alike. */
#define INK "rgb '#7b838c'"
static const char *const COLOURS[] = {"#2f81f7", "#d9822b", "#2fa06a", "#b072d6"};

enum { LONGEST_TITLE = 80 };

/* In pixels. A bar needs room for its label, and its share of the gaps. */
enum { LEAST_WIDTH = 800, MARGINS = 110, WIDTH_A_BAR = 32 };

static FILE *anonymous_file(void)
{
    int descriptor = memfd_create("plot", MFD_CLOEXEC);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+");
}

static bool run_gnuplot(FILE *commands, FILE *svg, problem *why)
{
    rewind(commands);
    char *argv[] = {"gnuplot", "--default-settings", NULL};
    int ending = run_to_end(argv, fileno(commands), fileno(svg), NULL);
    if (ending < 0)
        return problem_set(why, PROBLEM_SYSTEM,
                           "--plot needs gnuplot (on Debian, gnuplot-nox), which cannot be run: %s",
                           strerror(errno));
    if (ending != 0)
        return problem_set(why, PROBLEM_SYSTEM, "gnuplot could not draw an SVG");
    rewind(svg);
    return true;
}

/* Every byte goes as an octal escape, so that none is a quote, a backquote or a macro. The SVG
 * driver still reads "&#x" and "\U+" as references, so those go as references themselves. */
static void write_text(FILE *commands, const char *text)
{
    char *safe = escaped(text, NULL);
    bool cut = strlen(safe) > LONGEST_TITLE;
    if (cut)
        safe[character_start(safe, LONGEST_TITLE)] = '\0';
    fputc('"', commands);
    for (const char *at = safe; *at; at++) {
        char plain[] = {*at, '\0'};
        for (const char *byte = *at == '&'    ? "&#x26;"
                                : *at == '\\' ? "&#x5c;"
                                              : plain;
             *byte; byte++)
            fprintf(commands, "\\%03o", (unsigned char)*byte);
    }
    fputs(cut ? "...\"" : "\"", commands);
    free(safe);
}

/* Gives what the values are to be divided by. */
static double write_axes(FILE *commands, const bench_grid *grid)
{
    static const char *const scales[] = {"", "thousand ", "million "};
    double most = 0;
    for (size_t i = 0; i < grid->count; i++)
        for (size_t j = 0; j < grid->width; j++)
            most = fmax(most, grid->series[i].values[j]);
    int scale = (most >= 1e3) + (most >= 1e6);
    double divisor = pow(1e3, scale);

    fprintf(commands, "set ylabel '%scalls a second, in all' textcolor " INK "\n", scales[scale]);
    fprintf(commands, "set xlabel '%s (processors: %zu)' textcolor " INK "\n", grid->heading,
            usable_processors());
    fprintf(commands, "set xrange [-0.6:%zu.6]\nset yrange [0:%g]\nset xtics (", grid->width - 1,
            most > 0 ? 1.1 * most / divisor : 1);
    for (size_t j = 0; j < grid->width; j++)
        fprintf(commands, "%s'%s' %zu", j ? ", " : "", grid->columns[j], j);
    fputs(") nomirror scale 0 textcolor " INK "\n"
          "set ytics nomirror scale 0 textcolor " INK "\n"
          "set border 1 linecolor " INK "\n"
          "set grid ytics back linetype 1 linewidth 0.25 linecolor " INK "\n",
          commands);
    return divisor;
}

static void write_bars(FILE *commands, const bench_grid *grid, double divisor)
{
    double width = 0.84 / (double)grid->count;
    for (size_t i = 0; i < grid->count; i++) {
        fprintf(commands, "$bars%zu << end\n", i);
        for (size_t j = 0; j < grid->width; j++) {
            double value = grid->series[i].values[j] / divisor;
            double place = (double)j + width * ((double)i - (double)(grid->count - 1) / 2);
            if (isfinite(value))
                fprintf(commands, "%g %g %.*f\n", place, value, (value < 9.95) + (value < 0.995),
                        value);
            else
                fprintf(commands, "%g 0 -\n", place);
        }
        fputs("end\n", commands);
    }
    fprintf(commands, "set boxwidth %g\nset style fill solid noborder\nplot ", 0.92 * width);
    for (size_t i = 0; i < grid->count; i++) {
        fprintf(commands, "%s$bars%zu using 1:2 with boxes linecolor rgb '%s' title ",
                i ? ", " : "", i, COLOURS[i % COUNT(COLOURS)]);
        write_text(commands, grid->series[i].subject);
        fprintf(commands,
                ", $bars%zu using 1:2:(strcol(3)) with labels offset 0,0.5 font ',11' "
                "textcolor " INK " notitle",
                i);
    }
    fputc('\n', commands);
}

static void write_chart(FILE *commands, const char *title, const bench_grid *grid)
{
    fputs("set title ", commands);
    write_text(commands, title);
    fputs(" font ',16' textcolor " INK "\n"
          "set key outside bottom center horizontal reverse Left samplen 1 height 1 textcolor " INK
          "\n",
          commands);
    write_bars(commands, grid, write_axes(commands, grid));
}

static bool cannot_write(const char *path, problem *why)
{
    return problem_set(why, PROBLEM_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

static bool save(FILE *svg, const char *path, problem *why)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return cannot_write(path, why);
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, svg)) > 0;)
        fwrite(block, 1, size, file);
    bool whole = !ferror(file);
    return (fclose(file) == 0 && whole) || cannot_write(path, why);
}

/* With no grid, it only tries gnuplot. */
static bool draw(const char *path, const char *title, const bench_grid *grid, problem *why)
{
    FILE *commands = anonymous_file();
    FILE *svg = anonymous_file();
    bool drawn = (commands && svg) || cannot_write(path, why);
    if (drawn) {
        size_t width = grid ? MARGINS + WIDTH_A_BAR * grid->count * grid->width : 0;
        fprintf(commands,
                "set encoding utf8\n"
                "set terminal svg size %zu,400 noenhanced font 'sans-serif,13'\n",
                width > LEAST_WIDTH ? width : LEAST_WIDTH);
        if (grid)
            write_chart(commands, title, grid);
        drawn = run_gnuplot(commands, svg, why) && (!grid || save(svg, path, why));
    }
    if (commands)
        fclose(commands);
    if (svg)
        fclose(svg);
    return drawn;
}

static bool is_writable(const char *path)
{
    struct stat about;
    if (stat(path, &about) == 0) {
        errno = EISDIR;
        return !S_ISDIR(about.st_mode) && access(path, W_OK) == 0;
    }
    char *copy = allocated(strdup(path));
    bool writable = errno == ENOENT && *path && access(dirname(copy), W_OK | X_OK) == 0;
    free(copy);
    return writable;
}

bool plot_is_possible(const char *path, problem *why)
{
    return is_writable(path) ? draw(path, NULL, NULL, why) : cannot_write(path, why);
}

bool plot_grid(const char *path, const char *title, const bench_grid *grid, problem *why)
{
    return draw(path, title, grid, why);
}
