#include "native/spent.h"

struct GgpuSpent
{
  GgpuGrid blocks;
  GPtrArray *by_blocks; /* The buffers of which each pixel serves one block, */
  GPtrArray *by_rows;   /* and those that windows read. */
  int reach;            /* Upwards. A mirror at the lower edge sends the halo below back up. */

  GMutex mutex;
  int n_ended; /* Blocks, before the first that has not. */
  guint8 has_ended[];
};

/* Whether a window follows, or is, the first step that reads the image. */
static gboolean
job_reads_round (const GgpuJob *job, int image)
{
  gboolean is_read = FALSE;

  for (int turn = 0; turn < job->fusion->n_steps; turn++)
    {
      const GgpuStep *step = ggpu_job_step (job, turn);

      for (int i = 0; i < step->n_inputs; i++)
        is_read |= step->inputs[i] == image;
      if (is_read && step->primitive != GGPU_PRIMITIVE_MAP)
        return TRUE;
    }
  return FALSE;
}

/* Whether no block reads further up than the halo. */
static gboolean
job_goes_down (const GgpuJob *job, const GgpuGrid *blocks)
{
  for (int turn = 0; turn < job->fusion->n_steps; turn++)
    if (ggpu_job_step (job, turn)->border == GGPU_BORDER_WRAP || ggpu_job_step (job, turn)->pads)
      return FALSE;
  return blocks->area.width == job->area.width;
}

GgpuSpent *
ggpu_spent_new (const GgpuJob *job, const GgpuGrid *blocks)
{
  GgpuSpent *spent = g_malloc0 (sizeof (GgpuSpent) + blocks->n_cells);

  spent->blocks = *blocks;
  spent->by_blocks = g_ptr_array_new ();
  spent->by_rows = g_ptr_array_new ();
  spent->reach = MAX (job->fusion->halo.top, job->fusion->halo.bottom);
  g_mutex_init (&spent->mutex);
  for (int turn = 0; turn < job->fusion->n_steps; turn++)
    for (int i = 0; i < ggpu_job_step (job, turn)->n_inputs; i++)
      {
        const int image = ggpu_job_step (job, turn)->inputs[i];

        if (image < GGPU_N_SOURCES || !job->sources[image].buffer
            || !ggpu_schedule_frees (job->schedule, job->plan, job->fusion->images[turn], i))
          continue;
        if (!job_reads_round (job, image))
          g_ptr_array_add (spent->by_blocks, job->sources[image].buffer);
        else if (job_goes_down (job, blocks))
          g_ptr_array_add (spent->by_rows, job->sources[image].buffer);
      }
  return spent;
}

void
ggpu_spent_free (GgpuSpent *spent)
{
  g_ptr_array_unref (spent->by_blocks);
  g_ptr_array_unref (spent->by_rows);
  g_mutex_clear (&spent->mutex);
  g_free (spent);
}

/* GEGL frees only whole tiles, and would write to the others. */
static void
buffer_free_tiles (GeglBuffer *buffer, const GeglRectangle *rect)
{
  GeglRectangle tiles;

  gegl_rectangle_intersect (&tiles, rect, gegl_buffer_get_extent (buffer));
  gegl_rectangle_align_to_buffer (&tiles, &tiles, buffer, GEGL_RECTANGLE_ALIGNMENT_SUBSET);
  gegl_buffer_clear (buffer, &tiles);
}

/* Above this, no block that has yet to end reads. */
static int
spent_find_top (const GgpuSpent *spent)
{
  return ggpu_grid_cell (&spent->blocks, MIN (spent->n_ended, spent->blocks.n_cells - 1)).y
         - spent->reach;
}

void
ggpu_spent_end_block (GgpuSpent *spent, int index)
{
  const GeglRectangle block = ggpu_grid_cell (&spent->blocks, index);

  for (guint i = 0; i < spent->by_blocks->len; i++)
    buffer_free_tiles (spent->by_blocks->pdata[i], &block);
  if (spent->by_rows->len == 0)
    return;
  g_mutex_lock (&spent->mutex);

  const int old_top = spent_find_top (spent);

  spent->has_ended[index] = TRUE;
  while (spent->n_ended < spent->blocks.n_cells && spent->has_ended[spent->n_ended])
    spent->n_ended++;

  const int top = spent_find_top (spent);

  g_mutex_unlock (&spent->mutex);
  for (guint i = 0; i < spent->by_rows->len && top > old_top; i++)
    {
      GeglRectangle rows = *gegl_buffer_get_extent (spent->by_rows->pdata[i]);

      /* With the tiles that the last call had to leave. */
      rows.y = old_top - GGPU_TILE;
      rows.height = top - rows.y;
      buffer_free_tiles (spent->by_rows->pdata[i], &rows);
    }
}
