/* A DLL is sought along PATH, and then where OSGeo4W and QGIS install theirs. */
#include "system/shared_library.h"

#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST_PATH = 32768, LONGEST_FOLDER = 1024 };

/* Of the entries that match a pattern, the last in order, as a path. Returns whether there is one.
 */
static bool find_last(const wchar_t *folder, const wchar_t *pattern, wchar_t *path) {
    WIN32_FIND_DATAW entry;
    swprintf(path, LONGEST_FOLDER, L"%ls\\%ls", folder, pattern);
    HANDLE search = FindFirstFileW(path, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    do
        swprintf(path, LONGEST_FOLDER, L"%ls\\%ls", folder, entry.cFileName);
    while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

/* It is named as in gdal.dll or gdal310.dll, and the DLLs that it needs lie beside it. */
static HMODULE load_from(const wchar_t *folder, const char *name) {
    wchar_t pattern[64], path[LONGEST_FOLDER];
    swprintf(pattern, COUNT_OF(pattern), L"%hs???.dll", name);
    if (!find_last(folder, pattern, path))
        return NULL;
    return LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

static HMODULE find_library(const char *name) {
    static wchar_t folders[LONGEST_PATH];
    wchar_t programs[LONGEST_FOLDER], qgis[LONGEST_FOLDER];
    ExpandEnvironmentStringsW(L"%PATH%;%OSGEO4W_ROOT%\\bin;%SystemDrive%\\OSGeo4W\\bin", folders,
                              LONGEST_PATH);
    wchar_t *rest;
    for (wchar_t *folder = wcstok_s(folders, L";", &rest); folder;
         folder = wcstok_s(NULL, L";", &rest)) {
        HMODULE module = load_from(folder, name);
        if (module)
            return module;
    }
    ExpandEnvironmentStringsW(L"%ProgramFiles%", programs, LONGEST_FOLDER);
    if (!find_last(programs, L"QGIS*", qgis))
        return NULL;
    wcsncat_s(qgis, LONGEST_FOLDER, L"\\bin", _TRUNCATE);
    return load_from(qgis, name);
}

bool load_shared_library(shared_library library, const char *const *names, void *functions,
                         bp_error *error) {
    HMODULE module = find_library(library.name);
    if (!module)
        return FAIL(error, "%s", library.remedy);
    for (size_t i = 0; names[i]; i++) {
        FARPROC function = GetProcAddress(module, names[i]);
        if (!function)
            return FAIL(error, "%s. The one that was found lacks %s", library.remedy, names[i]);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return true;
}
