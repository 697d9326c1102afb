#include "cl/render.h"

#include "cl/steps.h"
#include "cl/transfer.h"

enum
{
  /* Kernels read 16 bytes at once where a result starts a multiple of this many pixels into its
   * input, so the input may begin a little early. */
  ALIGNMENT = 8,

  BAND_ROWS = 128,      /* Bands are cut at multiples of this, as GEGL's tiles are. */
  BAND_SIZE = 16 << 20, /* In bytes. A smaller one doesn't repay its launches, */
  BUDGET_SHARE = 16,    /* unless memory is short: bands share what their steps need. */
  DENSE_WINDOWS = 8,
};

/* A piece of a request, cut into bands so that the bus can work in both directions at once. */
typedef struct
{
  const GgpuPlan *plan;
  GgpuClImage input; /* For all bands. */
  int n_bands;
  GgpuRegions regions[GGPU_MOST_BANDS];
  int input_heights[GGPU_MOST_BANDS];
} Piece;

static gboolean
overlap_is_on (void)
{
  return g_strcmp0 (g_getenv ("GEGL_GPU_OVERLAP"), "0") != 0;
}

static gsize
rect_size (const GeglRectangle *rect, const GgpuPixel *pixel)
{
  return (gsize)rect->width * rect->height * ggpu_pixel_size (pixel);
}

/* Each band repeats the steps' work on the rows around it, and a large matrix's transform. */
static int
band_least_height (const GgpuPlan *plan)
{
  int rows = 0;

  for (const GgpuStep *step = plan->steps; step < plan->steps + plan->n_steps; step++)
    rows += (step->halo.top + step->halo.bottom)
            * (step->primitive == GGPU_PRIMITIVE_DENSE ? DENSE_WINDOWS : 1);
  return MAX (rows, BAND_ROWS);
}

static int
bands_count (const GgpuPlan *plan, const GeglRectangle *rect, guint64 budget)
{
  guint64 by_size = rect_size (rect, &plan->output) / MIN (budget / BUDGET_SHARE, BAND_SIZE);
  guint64 by_height = rect->height / band_least_height (plan);

  return overlap_is_on () ? (int)CLAMP (MIN (by_size, by_height), 1, GGPU_MOST_BANDS) : 1;
}

static int
band_top (const GeglRectangle *rect, int band, int n_bands)
{
  gint64 top = rect->y + (gint64)rect->height * band / n_bands;

  return (int)(band == 0 || band == n_bands ? top : top & -BAND_ROWS);
}

/* Fails if a window wraps round the whole picture: that band's input would end at the picture's
 * edges, where the others' run on. */
static gboolean
piece_cut (Piece *piece, const GeglRectangle *bounds, const GeglRectangle *rect, int n_bands)
{
  piece->n_bands = n_bands;
  for (int i = 0; i < n_bands; i++)
    {
      int top = band_top (rect, i, n_bands);
      GeglRectangle band = { rect->x, top, rect->width, band_top (rect, i + 1, n_bands) - top };

      ggpu_regions_init (&piece->regions[i], piece->plan, bounds, &band);
      if (ggpu_plan_wraps (piece->plan) && piece->regions[i].of[0].height == bounds->height)
        return FALSE;
    }
  return TRUE;
}

static Piece *
piece_new (GgpuBatch *batch, const GgpuPlan *plan, const GeglRectangle *bounds,
           const GeglRectangle *rect)
{
  Piece *piece = g_new (Piece, 1);

  piece->plan = plan;
  if (!piece_cut (piece, bounds, rect, bands_count (plan, rect, batch->context->budget)))
    piece_cut (piece, bounds, rect, 1);

  GeglRectangle all = piece->regions[0].of[0];
  int lead = (ALIGNMENT - (piece->regions[0].of[1].x - all.x) % ALIGNMENT) % ALIGNMENT;

  for (int i = 1; i < piece->n_bands; i++)
    gegl_rectangle_bounding_box (&all, &all, &piece->regions[i].of[0]);
  for (int i = 0; i < piece->n_bands; i++)
    piece->input_heights[i] = piece->regions[i].of[0].y - all.y + piece->regions[i].of[0].height;
  if ((gint64)all.x - lead < bounds->x || all.width >= bounds->width - lead)
    lead = 0;
  piece->input = ggpu_batch_image (batch, all.x - lead, all.y, all.width + lead, all.height,
                                   ggpu_pixel_size (&plan->input));
  return piece;
}

static GgpuClImage
piece_launch_band (GgpuBatch *batch, int band, gconstpointer data)
{
  const Piece *piece = data;
  GgpuClImage input = piece->input;

  input.height = piece->input_heights[band];
  input.first_row = piece->regions[band].of[0].y - input.y;
  input.is_borrowed = band + 1 < piece->n_bands;
  batch->stats.algorithm[0] = '\0';
  return ggpu_cl_run_plan (batch, piece->plan, &piece->regions[band], &input, NULL);
}

gboolean
ggpu_cl_measure (GgpuContext *context, const GgpuPlan *plan, const GeglRectangle *bounds,
                 const GeglRectangle *rect, gboolean may_compile, guint64 *bytes, GgpuStats *stats,
                 GError **error)
{
  GgpuBatch *batch = ggpu_batch_new_dry (context);
  g_autofree Piece *piece = piece_new (batch, plan, bounds, rect);

  batch->is_impatient = !may_compile;
  for (int band = 0; band < piece->n_bands; band++)
    piece_launch_band (batch, band, piece);
  *bytes = batch->largest > ggpu_device_largest_buffer (batch->device) ? G_MAXUINT64 : batch->bytes;
  return ggpu_batch_finish (batch, stats, error);
}

gboolean
ggpu_cl_render (GgpuContext *context, const GgpuPlan *plan, const GgpuSource *source,
                const GgpuSink *sink, const GeglRectangle *rect, guint64 bytes, GgpuStats *stats,
                GError **error)
{
  ggpu_pool_admit (context->pool, bytes);

  GgpuBatch *batch = ggpu_batch_new (context, stats->timed);
  g_autofree Piece *piece = piece_new (batch, plan, &source->bounds, rect);

  ggpu_cl_transfer (batch, &(GgpuTransfer){ source, &piece->input, sink,
                                            rect_size (rect, &plan->output), piece->n_bands,
                                            piece->input_heights, piece_launch_band, piece });

  gboolean success = ggpu_batch_finish (batch, stats, error);

  ggpu_pool_leave (context->pool, bytes);
  return success;
}
