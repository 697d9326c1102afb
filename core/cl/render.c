#include "cl/render.h"

#include "cl/steps.h"
#include "cl/transfer.h"
#include "util/error.h"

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
  GeglRectangle bounds;
  GgpuClImage sources[GGPU_N_SOURCES]; /* For all bands. */
  int n_bands;
  GeglRectangle *regions[GGPU_MOST_BANDS];
  int input_heights[GGPU_MOST_BANDS];
  double *totals; /* If the plan ends in a reduction. */
  double *measured;
  GgpuProgress progress;
} Bands;

static void
bands_clear_regions (Bands *bands)
{
  for (int i = 0; i < GGPU_MOST_BANDS; i++)
    g_clear_pointer (&bands->regions[i], g_free);
}

static void
bands_clear (Bands *bands)
{
  bands_clear_regions (bands);
  g_free (bands->totals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bands, bands_clear)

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
  GgpuHalo halo = ggpu_plan_halo (plan);
  int rows = halo.top + halo.bottom;

  for (const GgpuStep *step = plan->steps; step < plan->steps + plan->n_steps; step++)
    if (step->primitive == GGPU_PRIMITIVE_DENSE)
      rows += (step->halo.top + step->halo.bottom) * (DENSE_WINDOWS - 1);
  return MAX (rows, BAND_ROWS);
}

static int
bands_count (const GgpuPlan *plan, const GeglRectangle *rect, guint64 budget)
{
  guint64 by_size = rect_size (rect, &plan->output) / MIN (budget / BUDGET_SHARE, BAND_SIZE);
  guint64 by_height = rect->height / band_least_height (plan);

  if (!overlap_is_on () || ggpu_plan_count_reductions (plan) > 0 || ggpu_plan_custom (plan))
    return 1;
  return (int)CLAMP (MIN (by_size, by_height), 1, GGPU_MOST_BANDS);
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
bands_cut (Bands *bands, const GeglRectangle *bounds, const GeglRectangle *rect, int n_bands)
{
  bands_clear_regions (bands);
  bands->n_bands = n_bands;
  for (int i = 0; i < n_bands; i++)
    {
      int top = band_top (rect, i, n_bands);
      GeglRectangle band = { rect->x, top, rect->width, band_top (rect, i + 1, n_bands) - top };

      bands->regions[i] = ggpu_regions_new (bands->plan, bounds, &band);
      for (int source = 0; source < GGPU_N_SOURCES; source++)
        if (ggpu_plan_wraps (bands->plan) && bands->regions[i][source].height == bounds->height)
          return FALSE;
    }
  return TRUE;
}

/* An image that holds what all bands read of a source. */
static GgpuClImage
bands_source_new (const Bands *bands, GgpuBatch *batch, int source, const GeglRectangle *bounds)
{
  GeglRectangle all = bands->regions[0][source];
  int lead = (ALIGNMENT - (bands->regions[0][GGPU_N_SOURCES].x - all.x) % ALIGNMENT) % ALIGNMENT;

  for (int i = 1; i < bands->n_bands; i++)
    gegl_rectangle_bounding_box (&all, &all, &bands->regions[i][source]);
  if ((gint64)all.x - lead < bounds->x || all.width >= bounds->width - lead)
    lead = 0;
  return ggpu_batch_image (batch, all.x - lead, all.y, all.width + lead, all.height,
                           ggpu_pixel_size (ggpu_plan_pixel (bands->plan, source)));
}

static Bands
bands_new (GgpuBatch *batch, const GgpuPlan *plan, const GeglRectangle *bounds,
           const GeglRectangle *rect)
{
  const GgpuReduction *reduction = plan->steps[plan->n_steps - 1].reduction;
  Bands bands = { plan, *bounds, .totals = reduction ? ggpu_totals_new (reduction->kind) : NULL };

  if (!bands_cut (&bands, bounds, rect, bands_count (plan, rect, batch->context->budget)))
    bands_cut (&bands, bounds, rect, 1);
  for (int source = 0; source < ggpu_plan_count_sources (plan); source++)
    bands.sources[source] = bands_source_new (&bands, batch, source, bounds);
  for (int i = 0; i < bands.n_bands; i++)
    {
      const GeglRectangle *region = &bands.regions[i][GGPU_INPUT];

      bands.input_heights[i] = region->y + region->height - bands.sources[GGPU_INPUT].y;
    }
  return bands;
}

static GgpuClImage
band_launch (GgpuBatch *batch, int band, gconstpointer data)
{
  const Bands *bands = data;
  GgpuClPlan work = { bands->plan,
                      bands->regions[band],
                      .bounds = bands->bounds,
                      .totals = bands->totals,
                      .measured = bands->measured,
                      .progress = bands->progress };

  for (int i = 0; i < ggpu_plan_count_sources (bands->plan); i++)
    {
      GgpuClImage *source = &work.sources[i];

      *source = bands->sources[i];
      source->first_row = work.regions[i].y - source->y;
      source->height = source->first_row + work.regions[i].height;
      source->is_borrowed = band + 1 < bands->n_bands;
    }
  batch->stats.algorithm[0] = '\0';
  return ggpu_cl_run_plan (batch, &work);
}

static gboolean
dry_run (GgpuBatch *batch, const GgpuPlan *plan, const GeglRectangle *bounds,
         const GeglRectangle *rect, guint64 *bytes, GgpuStats *stats, GError **error)
{
  g_auto (Bands) bands = bands_new (batch, plan, bounds, rect);

  for (int band = 0; band < bands.n_bands; band++)
    band_launch (batch, band, &bands);
  *bytes = batch->largest > ggpu_device_largest_buffer (batch->device) ? G_MAXUINT64 : batch->bytes;
  return ggpu_batch_finish (batch, stats, error);
}

/* A built kernel may allow smaller groups than the dry run assumed, and so call for another. */
gboolean
ggpu_cl_measure (GgpuContext *context, const GgpuPlan *plan, const GeglRectangle *bounds,
                 const GeglRectangle *rect, gboolean may_compile, guint64 *bytes, GgpuStats *stats,
                 GError **error)
{
  GgpuStats unwanted = { 0 };

  stats = stats ? stats : &unwanted;
  for (;;)
    {
      g_autoptr (GPtrArray) missing = g_ptr_array_new_with_free_func (g_free);

      if (!dry_run (ggpu_batch_new_dry (context, missing), plan, bounds, rect, bytes, stats, error))
        return FALSE;
      stats->queued = ggpu_programs_count_queued (context->programs);
      if (missing->len == 0)
        return TRUE;
      if (!may_compile)
        return ggpu_fail_with (error, GGPU_ERROR_NOT_READY, "a program is not compiled yet");
      if (!ggpu_programs_build (context->programs, (char **)missing->pdata, (int)missing->len,
                                &stats->compiles, error))
        return FALSE;
    }
}

static gboolean
images_coincide (const GgpuClImage *a, const GgpuClImage *b)
{
  return a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height;
}

/* Aux goes up first, unless every band reads the same rows of it as of the input. */
static void
bands_render (const Bands *bands, GgpuBatch *batch, const GgpuPiece *piece)
{
  int n_sources = ggpu_plan_count_sources (bands->plan);
  gboolean overlaps
      = !bands->totals && images_coincide (bands->sources, &bands->sources[n_sources - 1]);

  for (int i = 0; i < bands->n_bands; i++)
    overlaps &= gegl_rectangle_equal (bands->regions[i], &bands->regions[i][n_sources - 1]);

  int n_overlapped = overlaps ? n_sources : !bands->totals;

  for (int i = n_overlapped; i < n_sources; i++)
    ggpu_cl_upload (batch, &piece->sources[i], &bands->sources[i]);
  if (bands->totals)
    band_launch (batch, 0, bands);
  else
    ggpu_cl_transfer (batch,
                      &(GgpuTransfer){ n_overlapped, piece->sources, bands->sources, piece->sink,
                                       rect_size (&piece->rect, &bands->plan->output),
                                       bands->n_bands, bands->input_heights, band_launch, bands });
}

gboolean
ggpu_cl_render (GgpuContext *context, const GgpuPiece *piece, guint64 bytes, GgpuStats *stats,
                GError **error)
{
  const GgpuPlan *plan = piece->plan;

  ggpu_pool_admit (context->pool, bytes);

  GgpuBatch *batch = ggpu_batch_new (context, stats->timed);
  g_auto (Bands) bands = bands_new (batch, plan, &piece->sources->bounds, &piece->rect);

  bands.measured = piece->measured;
  if (bands.n_bands == 1) /* Waiting for one band's steps would hold up the others' transfers. */
    bands.progress = piece->progress;
  bands_render (&bands, batch, piece);

  gboolean success = ggpu_batch_finish (batch, stats, error);

  ggpu_pool_leave (context->pool, bytes);
  if (success && bands.totals)
    ggpu_totals_merge (plan->steps[plan->n_steps - 1].reduction->kind, piece->totals, bands.totals);
  return success;
}
