#include "native/layout.h"

#include "native/rows/input.h"

enum
{
  ROW_BYTES = 8 << 10,   /* A block's row, as it is worked on: a few fit the first cache. */
  HALOS = 8,             /* A block this many times the halo wastes little. */
  BLOCKS_PER_THREAD = 4, /* Fewer would leave threads idle at the end. */
  LEAST_HEIGHT = 32,
  MOST_SIDE = 8192,
  EASY_MEMORY = 128 << 20, /* Blocks that take more would find little of it idle and mapped. */
};

static int
round_to_tiles (int side)
{
  return (side + GGPU_TILE - 1) / GGPU_TILE * GGPU_TILE;
}

static int
side_halve (int side)
{
  return side > GGPU_TILE ? round_to_tiles (side / 2) : side / 2;
}

/* The least side that cuts `length` into as few parts as `most` does. */
static int
side_balance (int most, int length)
{
  int parts = (length + most - 1) / most;

  return most <= GGPU_TILE ? most : MIN (most, round_to_tiles ((length + parts - 1) / parts));
}

/* The area, with the rest of its first tiles. */
static GeglRectangle
job_cover (const GgpuJob *job)
{
  GgpuGrid tiles = ggpu_grid_new (
      &job->area, GEGL_RECTANGLE (job->sink->tile.x, job->sink->tile.y, GGPU_TILE, GGPU_TILE));
  GeglRectangle cover = tiles.first;

  cover.width = job->area.x - cover.x + job->area.width;
  cover.height = job->area.y - cover.y + job->area.height;
  return cover;
}

/* The bytes of a pixel in all the images between steps that are held at once. */
static int
job_most_between (const GgpuJob *job)
{
  int held = 0;
  int most = 0;

  for (int turn = 0; turn < job->fusion->n_steps - 1; turn++)
    {
      const GgpuStep *step = ggpu_job_step (job, turn);

      held += ggpu_pixel_size (&step->to);
      most = MAX (most, held);
      for (int i = 0; i < step->n_inputs; i++)
        if (ggpu_schedule_frees (job->schedule, job->plan, job->fusion->images[turn], i)
            && ggpu_fusion_makes (job->fusion, step->inputs[i]))
          held -= ggpu_pixel_size (ggpu_plan_pixel (job->plan, step->inputs[i]));
    }
  return most;
}

/* Lets the methods change a block, and adds up what it takes. */
static GgpuBlockNeeds
block_measure (const GgpuJob *job, int width, int height)
{
  const GgpuHalo *halo = &job->fusion->halo;
  const GgpuStep *last = ggpu_job_step (job, job->fusion->n_steps - 1);
  GgpuBlockNeeds block = { width, height, 0, 0 };

  for (int turn = 0; turn < job->fusion->n_steps; turn++)
    {
      GgpuBlockNeeds own = { block.width, block.height, 0, 0 };

      if (ggpu_job_method (job, turn)->size)
        ggpu_job_method (job, turn)->size (ggpu_job_step (job, turn), &job->area, &own);
      block = (GgpuBlockNeeds){ own.width, own.height, MAX (block.scratch, own.scratch),
                                block.shared + own.shared };
    }

  GeglRectangle made
      = { 0, 0, MIN (block.width, job->area.width), MIN (block.height, job->area.height) };
  GeglRectangle read
      = { 0, 0, made.width + halo->left + halo->right, made.height + halo->top + halo->bottom };

  block.scratch
      += (gsize)made.width * made.height * ggpu_pixel_size (&last->to)
         + (ggpu_job_method (job, 0)->sharing ? 2 : 4)
               * ggpu_input_buffer_size (&read, ggpu_pixel_size (&ggpu_job_step (job, 0)->from))
         + (gsize)read.width * read.height * job_most_between (job);
  return block;
}

static int
block_count (const GeglRectangle *cover, int width, int height)
{
  gint64 count
      = (gint64)((cover->width + width - 1) / width) * ((cover->height + height - 1) / height);

  return (int)MIN (count, G_MAXINT);
}

static gboolean
block_fits (const GgpuBlockNeeds *block, int n_threads)
{
  return block->shared + n_threads * block->scratch <= GGPU_NATIVE_MEMORY;
}

/* Starts from a block that wastes little on its halo, and halves the side that suffers less until
 * there are enough blocks and they fit. */
static GgpuBlockNeeds
block_choose (const GgpuJob *job, int n_threads)
{
  GgpuHalo halo = job->fusion->halo;
  GeglRectangle cover = job_cover (job);
  int across = halo.left + halo.right;
  int down = halo.top + halo.bottom;
  int width = MAX (ROW_BYTES / ggpu_step_working_size (ggpu_job_step (job, 0)), HALOS * across);
  int height = MAX (HALOS * down, GGPU_TILE);

  width = side_balance (round_to_tiles (MIN (width, MOST_SIDE)), cover.width);
  height = side_balance (round_to_tiles (MIN (height, MOST_SIDE)), cover.height);
  for (;;)
    {
      GgpuBlockNeeds block = block_measure (job, width, height);
      int count = block_count (&cover, block.width, block.height);
      gboolean lacks_blocks = count < n_threads;
      gboolean wants_blocks = n_threads > 1 && count < BLOCKS_PER_THREAD * n_threads;
      gboolean narrows = width > GGPU_TILE
                         && (height <= GGPU_TILE || width * (down + 1) >= height * (across + 1));

      if (block.scratch * n_threads <= EASY_MEMORY && block_fits (&block, n_threads)
          && !wants_blocks)
        return block;
      if (narrows)
        width = side_balance (side_halve (width), cover.width);
      else if (height > GGPU_TILE || (lacks_blocks && height > MAX (LEAST_HEIGHT, 2 * down)))
        height = side_balance (side_halve (height), cover.height);
      else
        return block;
    }
}

/* Strips are as wide as memory allows, since each reads its halo's columns again. */
static void
layout_choose_strips (GgpuLayout *layout, const GgpuJob *job)
{
  const GgpuStep *step = ggpu_job_step (job, 0);
  GeglRectangle cover = job_cover (job);
  int across = step->halo.left + step->halo.right;
  const GgpuSharing *sharing = ggpu_job_method (job, 0)->sharing;
  int n_threads = MIN (layout->n_threads, cover.height / sharing->block_rows + 1);

  layout->strip.height = side_balance (MOST_SIDE, cover.height);
  for (int parts = (cover.width + MOST_SIDE - 1) / MOST_SIDE;; parts++)
    {
      int width = round_to_tiles ((cover.width + parts - 1) / parts);

      layout->strip.width = width;
      layout->block = block_measure (job, width, sharing->block_rows);
      layout->block.shared += sharing->size (step, &layout->strip, width + across);
      if (block_fits (&layout->block, width > 2 * across ? n_threads : 1) || width == GGPU_TILE)
        return;
    }
}

GgpuLayout
ggpu_layout_choose (const GgpuJob *job)
{
  GgpuLayout layout = { .strip = job_cover (job), .n_threads = ggpu_count_threads () };

  if (ggpu_job_method (job, 0)->sharing)
    layout_choose_strips (&layout, job);
  else
    layout.block = block_choose (job, layout.n_threads);
  layout.output_height = ggpu_job_method (job, 0)->sharing ? GGPU_TILE : layout.block.height;
  while (layout.n_threads > 1 && !block_fits (&layout.block, layout.n_threads))
    layout.n_threads--;
  return layout;
}
