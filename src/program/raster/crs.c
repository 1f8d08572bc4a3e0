#include "raster/crs.h"

#include <ctype.h>
#include <strings.h>

/* The runs of codes in which the EPSG dataset, version 10.076, has geographic systems and no
 * projected one. */
static const uint16_t IN_DEGREES[][2] = {
    {3819, 3824}, {3889, 3889}, {3906, 3906}, {4001, 4025}, {4027, 4036},  {4041, 4047},
    {4052, 4055}, {4075, 4081}, {4120, 4216}, {4218, 4326}, {4463, 4463},  {4470, 4470},
    {4475, 4483}, {4490, 4490}, {4555, 4558}, {4600, 4646}, {4657, 4765},  {4801, 4811},
    {4813, 4821}, {4823, 4824}, {4901, 4904}, {5013, 5013}, {5132, 5132},  {5228, 5233},
    {5246, 5246}, {5252, 5252}, {5264, 5264}, {5324, 5324}, {5340, 5340},  {5354, 5354},
    {5360, 5360}, {5365, 5365}, {5371, 5381}, {5393, 5393}, {5451, 5451},  {5464, 5464},
    {5467, 5467}, {5489, 5489}, {5524, 5527}, {5546, 5546}, {5561, 5561},  {5593, 5593},
    {5681, 5681}, {5886, 5886}, {6135, 6135}, {6207, 6207}, {6311, 6311},  {6318, 6325},
    {6365, 6365}, {6668, 6668}, {6706, 6706}, {6783, 6783}, {6881, 6883},  {6892, 6894},
    {6980, 6983}, {6987, 6990}, {7035, 7041}, {7073, 7073}, {7084, 7088},  {7133, 7139},
    {7373, 7373}, {7683, 7686}, {7798, 7798}, {7844, 7844}, {7881, 7881},  {7886, 7886},
    {8042, 8043}, {8086, 8086}, {8232, 8255}, {8351, 8351}, {8427, 8431},  {8449, 8449},
    {8545, 8545}, {8685, 8685}, {8694, 8699}, {8818, 8818}, {8860, 8902},  {8907, 8907},
    {8949, 8949}, {8972, 9019}, {9053, 9140}, {9148, 9148}, {9153, 9153},  {9184, 9184},
    {9248, 9248}, {9251, 9251}, {9253, 9253}, {9294, 9294}, {9299, 9299},  {9309, 9309},
    {9333, 9333}, {9364, 9364}, {9372, 9372}, {9380, 9384}, {9403, 9403},  {9453, 9453},
    {9470, 9470}, {9474, 9475}, {9547, 9547}, {9696, 9696}, {9702, 9702},  {9739, 9739},
    {9755, 9758}, {9763, 9763}, {9777, 9784}, {9866, 9866}, {9871, 9871},  {9939, 9939},
    {9964, 9964}, {9969, 9969}, {9974, 9974}, {9990, 9990}, {20033, 20041}};

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

static const char *code_of(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

bool crs_is_well_formed(const char *name) {
    const char *code = code_of(name);
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(":_.-+,", *at))
            return false;
    return *code && code > name + 1 && (strchr(name, ':') + 1 == code || starts_with(name, "urn:"));
}

int crs_epsg_code(const char *name) {
    const char *code = code_of(name);
    if (strcasecmp(code, "CRS84") == 0)
        return 4326;
    bool is_epsg = starts_with(name, "EPSG:") || starts_with(name, "urn:ogc:def:crs:EPSG:");
    return is_epsg && strlen(code) < 7 && !code[strspn(code, "0123456789")]
               ? (int)strtol(code, NULL, 10)
               : 0;
}

crs_info crs_named(const char *name) {
    int code = crs_epsg_code(name);
    for (size_t i = 0; i < COUNT_OF(IN_DEGREES); i++)
        if (code >= IN_DEGREES[i][0] && code <= IN_DEGREES[i][1])
            return (crs_info){name, CRS_DEGREES};
    return (crs_info){name, code > 0 ? CRS_PROJECTED : CRS_UNKNOWN};
}
