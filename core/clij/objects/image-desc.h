/* Checks and completes the description of an image. */
#pragma once

#include "clij/objects/queue.h"
#include "pixel/pixel.h"

/* Fills in the defaults, and fails on what no device could hold or this one can't. */
gboolean ggpu_image_desc_complete (GeglGpuImageDesc *desc, const GeglGpuDeviceInfo *info,
                                   GError **error);

/* The image object for a complete description, or NULL with an error that names what is lacking. */
cl_mem ggpu_image_desc_create_texture (const GeglGpuImageDesc *desc, GgpuContext *context,
                                       GError **error);

/* Fails for signed integers, which have no babl format. */
gboolean ggpu_image_desc_check_format (const GeglGpuImageDesc *desc, GError **error);

GeglGpuType ggpu_type_to_public (GgpuType type);
