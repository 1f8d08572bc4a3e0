#include "cli/options.h"

#include "base/error.h"
#include "json/utf8.h"
#include "json/words.h"
#include "json/writer.h"

#include <math.h>
#include <unistd.h>

#define NUMBER_LETTERS "0123456789+-.eE ,:/"

const char *const CPU_NAMES[] = {"portable", "avx2", "avx512", NULL};

/* `member` is the option's own place in `options`, if its row names one. */
typedef bool option_taker(run_options *options, void *member, const char *argument,
                          bp_error *error);

static bool take_flag(run_options *options, void *member, const char *argument, bp_error *error) {
    (void)options, (void)argument, (void)error;
    *(bool *)member = true;
    return true;
}

/* getopt takes the next option for a forgotten file name. */
static bool check_file_name(const char *name, bp_error *error) {
    if (name[0] == '-' && name[1])
        return FAIL(
            error,
            "needs a file name, and %s looks like an option; for such a file, put ./ before it",
            quote(name).text);
    return name[0] || FAIL(error, "the file name is empty");
}

static bool take_file(run_options *options, void *member, const char *argument, bp_error *error) {
    (void)options;
    const char **name = member;
    if (*name)
        return FAIL(error, "is given twice; keep one");
    *name = argument;
    return check_file_name(argument, error);
}

static bool take_another(run_options *options, void *member, const char *argument,
                         bp_error *error) {
    text_list *list = member;
    if (list == &options->goldens && !check_file_name(argument, error))
        return false;
    if (!LIST_PUSH(*list, argument))
        return FAIL_MEMORY(error);
    return true;
}

static bool take_format(run_options *options, void *member, const char *argument, bp_error *error) {
    (void)member;
    const char *names[COUNT_OF(RESULT_FORMATS) + 1] = {NULL};
    int index;
    for (size_t i = 0; i < COUNT_OF(RESULT_FORMATS); i++)
        names[i] = RESULT_FORMATS[i]->name;
    if (!choose_word(argument, names, &index, error))
        return false;
    options->format = RESULT_FORMATS[index];
    return true;
}

static bool take_engine(run_options *options, void *member, const char *argument, bp_error *error) {
    (void)options;
    return choose_word(argument, (const char *const[]){"auto", "plain", "tiles", NULL}, member,
                       error);
}

/* Reads decimal numbers with these separators after them; the last is the end of the text. */
static bool scan_numbers(const char *text, const char *separators, double *numbers) {
    if (text[strspn(text, NUMBER_LETTERS)])
        return false;
    for (size_t i = 0; i <= strlen(separators); i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || end[strspn(end, " ")] != separators[i])
            return false;
        text = end + strspn(end, " ") + 1;
    }
    return true;
}

static bool is_whole(double number, double low, double high) {
    return number >= low && number <= high && number == floor(number);
}

/* X,Y, [X, Y] or a name. What has only numbers around a comma is meant to be a point. */
static bool parse_route_end(char *text, route_end *end) {
    size_t length = strlen(text);
    if (length > 2 && text[0] == '[' && text[length - 1] == ']' && strchr(text, ',')) {
        text[length - 1] = '\0';
        text++;
    }
    if (!strchr(text, ',') || text[strspn(text, NUMBER_LETTERS)]) {
        end->name = text;
        return *text && !strchr(text, ':');
    }
    double numbers[2] = {0};
    bool ok = scan_numbers(text, ",", numbers);
    end->point = (bp_point){numbers[0], numbers[1]};
    return ok;
}

static bool take_route(run_options *options, void *member, const char *argument, bp_error *error) {
    (void)member;
    if (!is_utf8(span_of(argument)))
        return FAIL(error, NOT_UTF8);
    char *text = arena_copy_text(&options->pool, argument, strlen(argument));
    if (!text)
        return FAIL_MEMORY(error);
    char *colon = strchr(text, ':');
    if (colon)
        *colon = '\0';
    route_option route = {0};
    if (!colon || !parse_route_end(text, &route.ends[0]) ||
        !parse_route_end(colon + 1, &route.ends[1]))
        return FAIL(error,
                    "must be X,Y:X,Y, such as 0,0:120,45, or names, such as red:green, not %s",
                    quote(argument).text);
    return LIST_PUSH(options->routes, route) || FAIL_MEMORY(error);
}

static bool take_threads(run_options *options, void *member, const char *argument,
                         bp_error *error) {
    (void)member;
    double count;
    if (!scan_numbers(argument, "", &count) || !is_whole(count, 1, BP_MAX_THREADS))
        return FAIL(error, "must be a number of threads from 1 to %d, not %s", BP_MAX_THREADS,
                    quote(argument).text);
    options->solver.threads = (int)count;
    return true;
}

static bool take_shard(run_options *options, void *member, const char *argument, bp_error *error) {
    (void)member;
    double part[2];
    if (!scan_numbers(argument, "/", part) || !is_whole(part[1], 1, INT32_MAX) ||
        !is_whole(part[0], 1, part[1]))
        return FAIL(error, "must be K/N with K from 1 to N, such as 2/8, not %s",
                    quote(argument).text);
    options->shard = (uint64_t)part[0];
    options->shard_count = (uint64_t)part[1];
    return true;
}

typedef struct {
    char letter;
    const char *argument; /* NULL if it takes none */
    option_taker *take;
    size_t offset;
    const char *help;        /* NULL if another row's covers it */
    const sink_type *output; /* that it asks for */
} option;

#define AT(member) offsetof(run_options, member)

static const option OPTIONS[] = {
    {'r', "X,Y:X,Y", take_route, 0, "solve one route; an end may be a name; repeatable"},
    {'s', "FILE", take_file, AT(settings), "read settings from FILE"},
    {'D', "KEY=VALUE", take_another, AT(assignments),
     "change a setting, such as layers.grass.penalty=20"},
    {'o', "FILE", take_file, 0, "write the results to FILE, not to standard output", &TEXT_SINK},
    {'f', "FORMAT", take_format, 0,
     "json, jsonl, csv, geojson, junit, tiff, asc or npy; or from -o"},
    {'O', "FILE", take_file, 0, "draw results on the map, as .png, .svg or .html; repeatable",
     &OVERLAY_SINK},
    {'T', "FILE", take_file, 0, "show how many routes pass each cell, as PNG, .tif or .asc",
     &TRAFFIC_SINK},
    {'H', "FILE", take_file, 0, "write a heatmap of the penalties, as PNG", &HEATMAP_SINK},
    {'P', "FILE", take_file, 0, "write the penalties themselves, as 16-bit PNG, .tif or .asc",
     &PENALTIES_SINK},
    {'c', "FILE", take_another, AT(goldens), "compare with a golden file; exit 1 if it differs"},
    {'S', "K/N", take_shard, 0, "run only the K-th of N blocks of the jobs"},
    {'j', "N", take_threads, 0, "use N threads; by default all CPUs"},
    {'e', "ENGINE", take_engine, AT(solver.engine), "auto, plain or tiles; never changes a result"},
    {'i', NULL, take_flag, AT(inspect), "inspect the map, and print a starter job file"},
    {'W', NULL, take_flag, AT(strict), "strict, for CI: exit 1 if there is any warning"},
    {'q', NULL, take_flag, AT(quiet), "no warnings or progress"},
    {'v', NULL, take_flag, AT(verbose), "show timings, the engine and the instruction set"},
    {'h', NULL, take_flag, AT(help),
     "this help; -V the version. More: man blurpath, man 5 blurpath"},
    {'V', NULL, take_flag, AT(version), NULL},
};

void put_help(buffer *out) {
    put_text(out, "  blurpath -i map.png > jobs.json              # start from a picture alone\n"
                  "  blurpath -O paths.svg map.png jobs.json      # solve, and draw the paths\n"
                  "  blurpath -s jobs.json -r 0,0:90,40 map.png   # one route from the shell\n"
                  "  blurpath -c golden.json map.png jobs.json    # in CI: what has changed?\n"
                  "usage: " USAGE "   (- is standard input or output)\n");
    for (const option *row = OPTIONS; row < OPTIONS + COUNT_OF(OPTIONS); row++)
        if (row->help)
            put_format(out, "  -%c %-10s %s\n", row->letter, row->argument ? row->argument : "",
                       row->help);
}

static const option *find_option(int letter) {
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (OPTIONS[i].letter == letter)
            return &OPTIONS[i];
    return NULL;
}

/* Returns NULL if there is no room for another output. */
static const char **name_of_output(sink_list *outputs, const sink_type *type) {
    FOR_EACH_SINK (sink, outputs)
        if (sink->type == type && !type->is_repeatable)
            return &sink->name;
    if (outputs->count == MOST_OUTPUTS)
        return NULL;
    outputs->items[outputs->count].type = type;
    return &outputs->items[outputs->count++].name;
}

static bool take_short_option(run_options *options, int argc, char **argv, bp_error *error) {
    char letters[2 * COUNT_OF(OPTIONS) + 2] = ":", *end = letters + 1;
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        *end++ = OPTIONS[i].letter;
        if (OPTIONS[i].argument)
            *end++ = ':';
    }
    int letter = getopt(argc, argv, letters);
    const option *row = find_option(letter == ':' ? optopt : letter);
    if (!row)
        return FAIL(error, "unknown option -%c; blurpath -h lists them", optopt);
    if (letter == ':')
        return FAIL(error, "-%c needs %s after it", optopt, row->argument);
    void *member = row->output ? (void *)name_of_output(&options->outputs, row->output)
                               : (char *)options + row->offset;
    if (!member)
        return FAIL(error, "-%c: a run writes at most %d files", letter, MOST_OUTPUTS);
    if (!row->take(options, member, optarg, error))
        return FAIL_WITHIN(error, "-%c: ", letter);
    if (row->output && row->output->check_name && !row->output->check_name(optarg, error))
        return FAIL_WITHIN(error, "-%c: ", letter);
    return true;
}

static bool take_long_option(run_options *options, const char *word, bp_error *error) {
    bool help = strcmp(word, "--help") == 0, version = strcmp(word, "--version") == 0;
    options->help |= help;
    options->version |= version;
    if (!help && !version)
        return FAIL(error, "unknown option %s; options are single letters, which blurpath -h lists",
                    word);
    return true;
}

static bool take_operand(run_options *options, const char *name, bp_error *error) {
    if (options->jobs)
        return FAIL(error, "%s is one file too many; usage: " USAGE, quote(name).text);
    if (options->map)
        options->jobs = name;
    else
        options->map = name;
    return true;
}

/* getopt is only ever shown an option, so it neither stops at an operand nor reorders them. */
static bool take_arguments(run_options *options, int argc, char **argv, bp_error *error) {
    bool ok = true, options_ended = false;
    while (ok && optind < argc) {
        const char *word = argv[optind];
        if (options_ended || word[0] != '-' || !word[1]) {
            ok = take_operand(options, argv[optind++], error);
        } else if (word[1] == '-') {
            options_ended = !word[2];
            ok = options_ended || take_long_option(options, word, error);
            optind++;
        } else {
            ok = take_short_option(options, argc, argv, error);
        }
    }
    return ok;
}

static bool take_environment(run_options *options, bp_error *error) {
    const char *cap = getenv("BLURPATH_CPU");
    int cpu = BP_CPU_BEST;
    if (cap && *cap && !choose_word(cap, CPU_NAMES, &cpu, error))
        return FAIL_WITHIN(error, "BLURPATH_CPU: ");
    options->solver.cpu = (bp_cpu)cpu;
    return true;
}

bool options_parse(run_options *options, int argc, char **argv, bp_error *error) {
    *options = (run_options){.solver = bp_default_solver_options(),
                             .outputs = {{{.type = &TEXT_SINK}}, 1}};
    if (!take_arguments(options, argc, argv, error))
        return false;
    if (options->help || options->version)
        return true;
    return options_settle_files(options, error) && take_environment(options, error);
}

void options_free(run_options *options) {
    free(options->assignments.items);
    free(options->goldens.items);
    free(options->routes.items);
    arena_free(&options->pool);
}
