#include "system/shared_library.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>

#ifdef __APPLE__
#define VERSIONED "%slib%s.%d.dylib"
#define UNVERSIONED "%slib%s.dylib"
/* Apple's loader would seek a bare name in the current folder. Given this one, it still tries its
 * own search paths. */
#define LOADERS_OWN "/usr/lib/"
#define PACKAGE_FOLDERS                                                                            \
    "/opt/homebrew/lib/", "/usr/local/lib/", "/opt/local/lib/",                                    \
        "/Applications/QGIS*.app/Contents/Frameworks/",                                            \
        "/Applications/QGIS*.app/Contents/MacOS/lib/"
#else
#define VERSIONED "%slib%s.so.%d"
#define UNVERSIONED "%slib%s.so"
#define LOADERS_OWN ""
#define PACKAGE_FOLDERS "/home/linuxbrew/.linuxbrew/lib/", "/usr/local/lib/"
#endif

typedef struct {
    shared_library library;
    void *handle;
    bool has_met_a_file; /* The error then says why that file could not be loaded. */
    bp_error *error;
} library_search;

/* The loader gives its reason only as text. */
static bool fail_as_loader_says(shared_library library, bp_error *error) {
    const char *reason = dlerror();
    if (!reason || strstr(reason, "failed to map") || strstr(reason, "memory") ||
        strstr(reason, "zero-fill"))
        return FAIL_MEMORY(error);
    return FAIL(error, "%s. The system says: %s", library.remedy, reason);
}

static bool is_over(const library_search *search) {
    return search->handle || search->error->code == BP_ERROR_MEMORY;
}

static void try_file(library_search *search, const char *name) {
    if (is_over(search))
        return;
    search->handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (search->handle || search->has_met_a_file)
        return;
    fail_as_loader_says(search->library, search->error);
    search->has_met_a_file = folder_length(name) > 0 && file_exists(name);
}

/* The folder is empty or ends in a slash. The newest version comes first. */
static void try_folder(library_search *search, const char *folder) {
    const shared_library *library = &search->library;
    char name[LONGEST_NAME + 64];
    for (int version = library->newest; version >= library->oldest; version--) {
        snprintf(name, sizeof name, VERSIONED, folder, library->name, version);
        try_file(search, name);
    }
    snprintf(name, sizeof name, UNVERSIONED, folder, library->name);
    try_file(search, name);
}

static void try_under(library_search *search, const char *prefix, const char *rest) {
    char folder[LONGEST_NAME];
    snprintf(folder, sizeof folder, "%s%s", prefix, rest);
    try_folder(search, folder);
}

static void try_package_folders(library_search *search) {
    static const char *const PATTERNS[] = {PACKAGE_FOLDERS};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        glob_t found;
        if (is_over(search) || glob(PATTERNS[i], 0, NULL, &found) != 0)
            continue;
        for (size_t k = found.gl_pathc; k-- > 0;)
            try_folder(search, found.gl_pathv[k]);
        globfree(&found);
    }
}

static void *find_library(shared_library library, bp_error *error) {
    library_search search = {.library = library, .error = error};
    const char *stated = library.variable ? getenv(library.variable) : NULL;
    const char *conda = library.variable ? getenv("CONDA_PREFIX") : NULL;
    error->code = BP_ERROR_INVALID;
    if (!stated || !*stated) {
        if (conda && is_absolute(conda))
            try_under(&search, conda, "/lib/");
        try_folder(&search, LOADERS_OWN);
        if (library.variable)
            try_package_folders(&search);
    } else if (!is_absolute(stated)) {
        error_set(error, BP_ERROR_INVALID, NOT_A_FULL_PATH, library.variable);
    } else if (is_folder(stated)) {
        try_under(&search, stated, "/");
    } else {
        try_file(&search, stated);
    }
    return search.handle;
}

bool load_shared_library(shared_library library, const char *const *names, void *functions,
                         library_path *path, bp_error *error) {
    void *handle = find_library(library, error), *function = NULL;
    if (!handle)
        return false;
    for (size_t i = 0; names[i]; i++) {
        function = dlsym(handle, names[i]);
        if (!function)
            return fail_as_loader_says(library, error);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    Dl_info source = {.dli_fname = ""};
    dladdr(function, &source);
    snprintf(path->text, sizeof path->text, "%s", source.dli_fname);
    return true;
}
