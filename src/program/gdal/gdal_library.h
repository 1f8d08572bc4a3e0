/* GDAL, which is loaded when a file first needs it. It reads only local files, by the drivers that
 * gdal_library.c lists, and prints nothing. */
#ifndef GDAL_GDAL_LIBRARY_H
#define GDAL_GDAL_LIBRARY_H

#include "geo/projections.h"
#include "system/input.h"
#include "system/shared_library.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <gdalwarper.h>
#include <ogr_srs_api.h>

// clang-format off
#define GDAL_FUNCTIONS(F) \
    F(CPLSetConfigOption) F(CPLSetErrorHandler) F(VSIFree) F(VSIFCloseL) F(VSIUnlink) \
    F(VSIFileFromMemBuffer) F(VSIGetMemFileBuffer) F(VSIGetFileSystemsPrefixes) \
    F(VSIAllocFilesystemPluginCallbacksStruct) F(VSIInstallPluginHandler) \
    F(GDALVersionInfo) F(GDALIdentifyDriverEx) F(GDALGetFileList) F(GDALFlushCache) F(CSLDestroy) \
    F(GDALAllRegister) F(GDALGetDriverCount) F(GDALGetDriver) F(GDALGetDriverByName) \
    F(GDALGetDescription) F(GDALSetDescription) F(GDALSetRasterUnitType) F(GDALDeregisterDriver) F(GDALSetCacheMax64) \
    F(GDALOpenEx) F(GDALCreate) F(GDALAddBand) F(GDALClose) F(GDALGetDatasetDriver) \
    F(GDALGetMetadataItem) F(GDALGetRasterXSize) F(GDALGetRasterYSize) F(GDALGetRasterCount) \
    F(GDALGetRasterBand) F(GDALGetGeoTransform) F(GDALSetGeoTransform) F(GDALGetGCPCount) \
    F(GDALGetSpatialRef) F(GDALSetProjection) F(GDALGetRasterDataType) F(GDALGetBlockSize) \
    F(GDALGetDataTypeSizeBits) F(GDALDataTypeIsSigned) F(GDALDataTypeIsFloating) \
    F(GDALDataTypeIsComplex) F(GDALGetRasterColorInterpretation) F(GDALGetRasterColorTable) \
    F(GDALGetColorEntry) F(GDALGetRasterNoDataValue) F(GDALSetRasterNoDataValue) \
    F(GDALGetRasterScale) F(GDALGetRasterOffset) F(GDALGetRasterUnitType) F(GDALGetMaskFlags) \
    F(GDALGetMaskBand) F(GDALReadBlock) F(GDALWriteBlock) F(GDALCopyWords) F(GDALReprojectImage) \
    F(GDALDatasetGetLayerCount) F(GDALDatasetGetLayer) \
    F(OGR_L_GetName) F(OGR_L_GetGeomType) F(OGR_L_GetFeatureCount) F(OGR_L_GetSpatialRef) \
    F(OGR_L_GetFIDColumn) F(OGR_L_ResetReading) F(OGR_L_GetNextFeature) F(OGR_F_Destroy) F(OGR_F_GetFID) \
    F(OGR_F_GetFieldCount) F(OGR_F_GetFieldDefnRef) F(OGR_F_IsFieldSetAndNotNull) \
    F(OGR_F_GetFieldAsString) F(OGR_F_GetFieldAsDouble) F(OGR_F_GetFieldAsInteger64) \
    F(OGR_F_GetGeometryRef) \
    F(OGR_Fld_GetNameRef) F(OGR_Fld_GetType) F(OGR_Fld_GetSubType) F(OGR_GT_Flatten) \
    F(OGR_G_GetLinearGeometry) F(OGR_G_DestroyGeometry) F(OGR_G_GetGeometryType) \
    F(OGR_G_GetGeometryCount) F(OGR_G_GetGeometryRef) F(OGR_G_IsEmpty) F(OGR_G_GetPointCount) \
    F(OGR_G_GetPoints) \
    F(OSRSetPROJSearchPaths) \
    F(OSRSetPROJEnableNetwork) F(OSRNewSpatialReference) F(OSRClone) F(OSRCloneGeogCS) \
    F(OSRRelease) F(OSRSetFromUserInput) F(OSRImportFromWkt) F(OSRImportFromProj4) \
    F(OSRExportToWktEx) F(OSRDemoteTo2D) F(OSRSetAxisMappingStrategy) F(OSRGetAuthorityName) \
    F(OSRGetAuthorityCode) F(OSRFindMatches) F(OSRFreeSRSArray) F(OSRIsSameEx) \
    F(OSRIsGeographic) F(OSRIsProjected) F(OSRIsCompound) F(OSRGetAngularUnits) \
    F(OSRGetLinearUnits) F(OSRGetTargetLinearUnits) F(OSRGetSemiMajor) \
    F(OCTNewCoordinateTransformation) F(OCTDestroyCoordinateTransformation) F(OCTTransformEx)
// clang-format on

typedef struct {
    GDAL_FUNCTIONS(FUNCTION_POINTER)
} gdal_functions;

#define DAMAGED "it is damaged or cut short; copy or export it again"

/* KML's fields that only say how to show a place are given this prefix, and are no properties. */
#define HIDDEN_FIELD "kml:"

/* It is filled once gdal_is_available has said so. */
extern gdal_functions gdal;

/* From now on, notes the first fault and the first warning that GDAL tells this thread of. */
void gdal_watch(void);

/* Whether there has been a warning. Asking makes it a fault, unless gdal_watch is called again. */
bool gdal_has_warned(void);

/* Passes on `ok`, unless there has been a fault. A failure starts with what could not be done. */
bool gdal_check(bool ok, const char *what, bp_error *error);

/* An input as GDAL knows it: by its name, or as a copy in memory if it is a stream. */
typedef struct {
    char name[LONGEST_NAME + 8];
    GDALDatasetH dataset;
} gdal_file;

/* `kind` is GDAL_OF_RASTER or GDAL_OF_VECTOR. Close the file even after a failure. */
bool gdal_open(gdal_file *file, input_file *input, unsigned kind, bp_error *error);
void gdal_close(gdal_file *file);

/* Another dataset of an open file, for another thread; or NULL. */
GDALDatasetH gdal_reopen(const gdal_file *file, unsigned kind);

/* Whether GDAL took a file with this extension for a part of the dataset. */
bool gdal_has_side_file(const gdal_file *file, const char *extension);

/* Describes the CRS that a dataset or its layer gave, which may be NULL. Call gdal_watch before
 * asking for that. It fails if the file states a CRS that could not be read. */
bool describe_file_crs(const gdal_file *file, OGRSpatialReferenceH system, arena *pool,
                       crs_info *crs, bp_error *error);

/* From a name as crs_from_name takes it, with x before y; or NULL. */
OGRSpatialReferenceH system_named(const char *name);

/* Of the sphere that its lengths are measured on. */
double radius_of(OGRSpatialReferenceH system);

/* A point that fails becomes infinite. */
void transform_points(OGRCoordinateTransformationH transformation, bp_point *points, size_t count);

/* The WKT may be NULL. */
bool place_dataset(GDALDatasetH dataset, affine_transform place, const char *wkt);

#endif
