/* The denoise primitive: see plan/denoise.h and kernels/denoise*.cl. */
#include "plan/denoise.h"

#include "cl/primitives/pass.h"
#include "sizes.h"

enum
{
  COLUMNS = GGPU_DENOISE_COLUMNS,
  TILE_WIDTH = 2 * (COLUMNS - 3),

  /* A tile takes rounds of eight rows, and finishes all but so many. */
  LEAD_ROWS = 12,
  MOST_ROUNDS = 32,
  LEAST_ROUNDS = 8,
  GROUPS_PER_UNIT = 16, /* With fewer, units stand idle towards the end. */

  ROUND_COST = 1200, /* In operations, for an item. */
};

typedef struct
{
  const GgpuPass *pass;
  GgpuProgram *program; /* That of the levels. */
  GgpuPyramid pyramid;
  int n_planes;
} Denoiser;

static GgpuMemory *
planes_alloc (const Denoiser *denoiser, const GgpuDenoiseLevel *level)
{
  return ggpu_batch_alloc (denoiser->pass->batch, sizeof (float) * (guint64)level->width
                                                      * level->height * denoiser->n_planes);
}

static GgpuArg
size_arg (const Denoiser *denoiser, const GgpuDenoiseLevel *level)
{
  return ggpu_arg_int4 (level->width, level->height, denoiser->n_planes, 0);
}

static GgpuArg
rect_arg (const GeglRectangle *rect)
{
  return ggpu_arg_int4 (rect->x, rect->y, rect->width, rect->height);
}

static void
launch_on_rect (const Denoiser *denoiser, const char *kernel, const GgpuArg *args, int n_args,
                const GeglRectangle *rect)
{
  ggpu_batch_launch (denoiser->pass->batch, &(GgpuLaunch){ denoiser->program,
                                                           kernel,
                                                           args,
                                                           n_args,
                                                           { rect->width, rect->height },
                                                           { 64, 4 },
                                                           .cost = 100.0 * denoiser->n_planes });
}

/* The first pass has no `pilot`. */
static GgpuMemory *
level_pass (const Denoiser *denoiser, const GgpuDenoiseLevel *level, const GgpuMemory *noisy,
            const GgpuMemory *pilot)
{
  GgpuBatch *batch = denoiser->pass->batch;
  const GeglRectangle *rect = pilot ? &level->result : &level->pilot;
  int across = ggpu_divide_up (rect->width, TILE_WIDTH);
  int wanted = ggpu_divide_up (GROUPS_PER_UNIT * MAX ((int)batch->device->compute_units, 1),
                               across * denoiser->n_planes);
  int rounds = CLAMP (ggpu_divide_up (ggpu_divide_up (rect->height, wanted) + LEAD_ROWS, 8),
                      LEAST_ROUNDS, MOST_ROUNDS);
  int tile_height = 8 * rounds - LEAD_ROWS;
  int down = ggpu_divide_up (rect->height, tile_height);
  GgpuMemory *result = planes_alloc (denoiser, level);
  GgpuArg args[]
      = { ggpu_arg_memory (noisy),    ggpu_arg_memory (pilot), ggpu_arg_memory (result),
          size_arg (denoiser, level), rect_arg (rect),         ggpu_arg_int (tile_height) };

  ggpu_batch_launch (batch, &(GgpuLaunch){ denoiser->program,
                                           pilot ? "second_pass" : "first_pass",
                                           GGPU_ARGS (args),
                                           { across * COLUMNS, down * denoiser->n_planes * 8 },
                                           { COLUMNS, 8 },
                                           TRUE,
                                           ROUND_COST * rounds });
  return result;
}

static GgpuMemory *
level_halve (const Denoiser *denoiser, const GgpuDenoiseLevel *next, const GgpuMemory *fine)
{
  GeglRectangle rect = { 0, 0, next->width, next->height };
  GgpuMemory *coarse = planes_alloc (denoiser, next);
  GgpuArg args[] = { ggpu_arg_memory (fine), ggpu_arg_memory (coarse), size_arg (denoiser, next),
                     rect_arg (&rect), ggpu_arg_int (FALSE) };

  launch_on_rect (denoiser, "down", GGPU_ARGS (args), &rect);
  return coarse;
}

static void
level_correct (const Denoiser *denoiser, const GgpuDenoiseLevel *level, const GgpuMemory *fine,
               const GgpuMemory *coarse)
{
  GeglRectangle rect = ggpu_rect_halve (&level->result);
  GgpuArg args[] = { ggpu_arg_memory (fine), ggpu_arg_memory (coarse),
                     size_arg (denoiser, level + 1), rect_arg (&rect), ggpu_arg_int (TRUE) };

  launch_on_rect (denoiser, "down", GGPU_ARGS (args), &rect);
  rect = ggpu_rect_halve (&level->corrected);
  args[3] = rect_arg (&rect);
  launch_on_rect (denoiser, "up", args, 4, &rect);
}

/* Replaces the noisy planes of each level with its result. */
static void
levels_denoise (const Denoiser *denoiser, GgpuMemory **planes)
{
  GgpuBatch *batch = denoiser->pass->batch;
  const GgpuDenoiseLevel *levels = denoiser->pyramid.levels;

  for (int i = 0; i < GGPU_DENOISE_LEVELS; i++)
    {
      GgpuMemory *noisy = planes[i];
      GgpuMemory *pilot = level_pass (denoiser, &levels[i], noisy, NULL);

      planes[i] = level_pass (denoiser, &levels[i], noisy, pilot);
      ggpu_batch_release (batch, pilot);
      if (i + 1 < GGPU_DENOISE_LEVELS)
        planes[i + 1] = level_halve (denoiser, &levels[i + 1], noisy);
      ggpu_batch_release (batch, noisy);
    }
  for (int i = GGPU_DENOISE_LEVELS - 2; i >= 0; i--)
    {
      level_correct (denoiser, &levels[i], planes[i], planes[i + 1]);
      ggpu_batch_release (batch, planes[i + 1]);
    }
}

/* Launches a kernel of denoise.cl, with an item for each pixel of `rect`. */
static void
launch_end (const Denoiser *denoiser, const char *kernel, const GgpuMemory *planes,
            const GeglRectangle *rect)
{
  const GgpuPass *pass = denoiser->pass;
  const GgpuDenoiseLevel *level = denoiser->pyramid.levels;
  GgpuArg args[]
      = { GGPU_ARG_PASS (pass), ggpu_arg_memory (planes),
          ggpu_arg_int2 (level->width, level->height), ggpu_arg_int2 (rect->x, rect->y) };

  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ ggpu_pass_program (pass, "denoise.cl", NULL),
                                                 kernel,
                                                 GGPU_ARGS (args),
                                                 { rect->width, rect->height },
                                                 { 32, 8 },
                                                 .cost = ggpu_pass_cost (pass, 1, 100) });
}

void
ggpu_cl_denoise (const GgpuPass *pass)
{
  GeglRectangle rect = { pass->dst->x, pass->dst->y, pass->dst->width, pass->dst->height };
  GgpuPyramid pyramid = ggpu_pyramid_new (&rect, pass->bounds);
  Denoiser denoiser = { pass, ggpu_batch_program (pass->batch, "denoise-levels.cl", ""), pyramid,
                        pass->step->from.channels };
  GgpuMemory *planes[GGPU_DENOISE_LEVELS] = { planes_alloc (&denoiser, pyramid.levels) };

  ggpu_batch_note (pass->batch, "dct");
  launch_end (&denoiser, "split", planes[0],
              GEGL_RECTANGLE (pyramid.x - pass->src->x, pyramid.y - pass->src->y,
                              pyramid.levels->width, pyramid.levels->height));
  levels_denoise (&denoiser, planes);
  rect.x -= pyramid.x;
  rect.y -= pyramid.y;
  launch_end (&denoiser, "finish", planes[0], &rect);
  ggpu_batch_release (pass->batch, planes[0]);
}
