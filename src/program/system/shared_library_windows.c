/* A DLL is sought in a conda environment, along PATH, and where OSGeo4W and QGIS install theirs. */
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

static bool is_full_path(const wchar_t *path) {
    return wcsncmp(path, L"\\\\", 2) == 0 ||
           (path[0] && path[1] == L':' && path[2] && wcschr(L"\\/", path[2]));
}

/* It is named as in gdal.dll or gdal310.dll, and the DLLs that it needs lie beside it. */
static HMODULE load_from(const wchar_t *folder, const char *name) {
    wchar_t pattern[64], path[LONGEST_FOLDER];
    swprintf(pattern, COUNT_OF(pattern), L"%hs???.dll", name);
    if (!is_full_path(folder) || !find_last(folder, pattern, path))
        return NULL;
    return LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

static HMODULE find_library(const char *name) {
    static wchar_t folders[LONGEST_PATH];
    wchar_t programs[LONGEST_FOLDER], qgis[LONGEST_FOLDER];
    ExpandEnvironmentStringsW(
        L"%CONDA_PREFIX%\\Library\\bin;%PATH%;%OSGEO4W_ROOT%\\bin;%SystemDrive%\\OSGeo4W\\bin",
        folders, LONGEST_PATH);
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
                         library_path *path, bp_error *error) {
    wchar_t variable[64], file[LONGEST_FOLDER];
    SetDllDirectoryW(L""); /* The DLLs that it needs are then not sought in the current folder. */
    swprintf(variable, COUNT_OF(variable), L"%hs", library.variable ? library.variable : "");
    const wchar_t *stated = _wgetenv(variable);
    if (stated && !is_full_path(stated))
        return FAIL(error, NOT_A_FULL_PATH, library.variable);
    HMODULE module = stated ? load_from(stated, library.name) : find_library(library.name);
    if (stated && !module)
        module = LoadLibraryExW(stated, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!module)
        return FAIL(error, "%s", library.remedy);
    GetModuleFileNameW(module, file, LONGEST_FOLDER);
    WideCharToMultiByte(CP_UTF8, 0, file, -1, path->text, sizeof path->text, NULL, NULL);
    for (size_t i = 0; names[i]; i++) {
        FARPROC function = GetProcAddress(module, names[i]);
        if (!function)
            return FAIL(error, "%s. The one that was found lacks %s", library.remedy, names[i]);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return true;
}
