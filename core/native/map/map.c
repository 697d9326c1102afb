/* Maps. Each chunk of a row is read, split into a plane for each channel, put through the formula,
 * and joined and written again. Planes let the compiler vectorise any formula across pixels. */
#include "native/rows/input.h"
#include "native/rows/row.h"
#include "native/vector.h"

#include <string.h>

enum
{
  CACHE_LINE = 64
};

typedef struct
{
  const GgpuTask *task;
  gboolean is_double;
  guint8 *planes; /* GgpuFloatPlanes or GgpuDoublePlanes. */
  guint8 *values; /* A chunk with its channels side by side. */
} Map;

static gboolean
map_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_MAP;
}

/* The first plane of an input; the output's comes after the last input's. */
static void *
map_plane (const Map *map, int input)
{
  return map->planes
         + (gsize)input * GGPU_MAX_CHANNELS * GGPU_PLANE_LENGTH
               * (map->is_double ? sizeof (double) : sizeof (float));
}

/* A true division gives each level its nearest float. */
GGPU_INLINE void
numbers_split (float *restrict planes, const void *restrict numbers, int n, GgpuType type,
               int channels)
{
  for (int i = 0; i < n; i++)
    for (int c = 0; c < channels; c++)
      planes[c * GGPU_PLANE_LENGTH + i]
          = type == GGPU_TYPE_U8    ? ((const guint8 *)numbers)[i * channels + c] / 255.0F
            : type == GGPU_TYPE_U16 ? ((const guint16 *)numbers)[i * channels + c] / 65535.0F
                                    : ((const float *)numbers)[i * channels + c];
}

GGPU_INLINE void
floats_join (float *restrict values, const float *restrict planes, int n, int channels)
{
  for (int i = 0; i < n; i++)
    for (int c = 0; c < channels; c++)
      values[i * channels + c] = planes[c * GGPU_PLANE_LENGTH + i];
}

GGPU_INLINE void
doubles_split (double *restrict planes, const void *restrict values, int n, gboolean is_double,
               double unit, int channels)
{
  for (int i = 0; i < n; i++)
    for (int c = 0; c < channels; c++)
      planes[c * GGPU_PLANE_LENGTH + i] = (is_double ? ((const double *)values)[i * channels + c]
                                                     : ((const float *)values)[i * channels + c])
                                          / unit;
}

GGPU_INLINE void
doubles_join (void *restrict values, const double *restrict planes, int n, gboolean is_double,
              double unit, int channels)
{
  for (int i = 0; i < n; i++)
    for (int c = 0; c < channels; c++)
      if (is_double)
        ((double *)values)[i * channels + c] = planes[c * GGPU_PLANE_LENGTH + i] * unit;
      else
        ((float *)values)[i * channels + c] = (float)planes[c * GGPU_PLANE_LENGTH + i];
}

/* Calls `function` with a constant for its last argument. */
#define CALL_FOR_CHANNELS(channels, function, ...) \
  ((channels) == 1   ? function (__VA_ARGS__, 1)   \
   : (channels) == 2 ? function (__VA_ARGS__, 2)   \
   : (channels) == 3 ? function (__VA_ARGS__, 3)   \
   : (channels) == 4 ? function (__VA_ARGS__, 4)   \
                     : function (__VA_ARGS__, 5))

/* Whether stored numbers need only be scaled to be the formula's. Most are so. */
static gboolean
map_splits_stored (const Map *map, const GgpuCodec *codec)
{
  GgpuType type = codec->step->from.type;

  return !map->is_double && !codec->is_curved && !codec->divides && !codec->weighs
         && (type <= GGPU_TYPE_U16 || type == GGPU_TYPE_FLOAT);
}

static void
pixels_split (const guint8 *pixels, int n, const GgpuPixel *pixel, float *planes)
{
  if (pixel->type == GGPU_TYPE_U8)
    CALL_FOR_CHANNELS (pixel->channels, numbers_split, planes, pixels, n, GGPU_TYPE_U8);
  else if (pixel->type == GGPU_TYPE_U16)
    CALL_FOR_CHANNELS (pixel->channels, numbers_split, planes, pixels, n, GGPU_TYPE_U16);
  else
    CALL_FOR_CHANNELS (pixel->channels, numbers_split, planes, pixels, n, GGPU_TYPE_FLOAT);
}

/* Puts a chunk that has been read into an input's planes, as nominal numbers. In floats they are
 * that already, since map_splits_stored() takes the integers that would stay whole. */
static void
map_split_values (const Map *map, int input, int n)
{
  const GgpuCodec *codec = map->task->input[input].codec;
  void *planes = map_plane (map, input);
  const int channels = codec->channels;

  if (!map->is_double)
    CALL_FOR_CHANNELS (channels, numbers_split, planes, map->values, n, GGPU_TYPE_FLOAT);
  else if (!codec->is_double)
    CALL_FOR_CHANNELS (channels, doubles_split, planes, map->values, n, FALSE, codec->unit);
  else if (codec->unit == 1)
    CALL_FOR_CHANNELS (channels, doubles_split, planes, map->values, n, TRUE, 1);
  else
    doubles_split (planes, map->values, n, TRUE, codec->unit, channels);
}

static void
map_read (const Map *map, int index, int x, int y, int n)
{
  GgpuInput *input = &map->task->input[index];
  const guint8 *in_memory = ggpu_input_find_in_memory (input, x, y);
  GgpuSpan span;

  if (!map_splits_stored (map, input->codec))
    {
      ggpu_row_read (input, x, y, n, map->values);
      map_split_values (map, index, n);
      return;
    }
  if (in_memory)
    {
      pixels_split (in_memory, n, &input->codec->step->from, map_plane (map, index));
      return;
    }
  for (ggpu_span_init (&span, input, x, y, n); ggpu_span_next (&span);)
    {
      for (int at = 0; at < span.n * input->codec->from_size; at += CACHE_LINE)
        ggpu_prefetch (span.pixels + at, span.ahead);
      pixels_split (span.pixels, span.n, &input->codec->step->from,
                    (float *)map_plane (map, index) + span.done);
    }
}

/* Leaves the result in `values`, in the numbers that its writer takes. */
static void
map_join (const Map *map, int n, double unit)
{
  const GgpuPixel *to = &map->task->step->to;
  const void *planes = map_plane (map, GGPU_MOST_INPUTS);
  float *floats = (float *)map->values;

  if (!map->is_double)
    CALL_FOR_CHANNELS (to->channels, floats_join, floats, planes, n);
  else if (to->is_floats && to->type == GGPU_TYPE_FLOAT)
    CALL_FOR_CHANNELS (to->channels, doubles_join, floats, planes, n, FALSE, 1);
  else
    CALL_FOR_CHANNELS (to->channels, doubles_join, map->values, planes, n, TRUE, unit);
  for (int i = 0; i < n * to->channels && unit != 1 && !map->is_double; i++)
    floats[i] *= (float)unit;
}

static gboolean
map_is_unchanged (const Map *map, int place)
{
  const void *in = map_plane (map, 0);
  const void *out = map_plane (map, GGPU_MOST_INPUTS);

  return map->is_double ? ((const double *)in)[place] == ((const double *)out)[place]
                        : ((const float *)in)[place] == ((const float *)out)[place];
}

/* Writes to a row of its own first, and puts back the stored bits of the unchanged channels. */
static void
map_write_restoring (const Map *map, int x, int y, int n)
{
  GgpuTask task = *map->task;
  const GgpuCodec *codec = task.input->codec;
  gsize type_size = ggpu_type_size (task.step->to.type);
  GgpuChunk chunk;
  guint8 *stored = (guint8 *)chunk;
  g_auto (GgpuTileMap) row = { 0 };
  GgpuSpan span;

  ggpu_tile_map_set_view (&row, &(GgpuView){ stored, sizeof chunk, { x, y, n, 1 } },
                          codec->to_size);
  task.output = &row;
  ggpu_row_write (&task, x, y, n, map->values);
  for (ggpu_span_init (&span, task.input, x, y, n); ggpu_span_next (&span);)
    for (int c = 0; c < codec->channels - task.step->to.has_alpha; c++)
      for (int i = 0; i < span.n; i++)
        if (map_is_unchanged (map, c * GGPU_PLANE_LENGTH + span.done + i))
          memcpy (stored + ((span.done + i) * codec->channels + c) * type_size,
                  span.pixels + (i * codec->channels + c) * type_size, type_size);
  ggpu_tile_map_write (map->task->output, x, y, n, stored);
}

static void
map_write (const Map *map, int x, int y, int n)
{
  const GgpuTask *task = map->task;

  /* One plane is a row already. */
  if (task->step->to.is_floats && task->step->to.channels == 1 && !map->is_double)
    {
      ggpu_tile_map_write (task->output, x, y, n, map_plane (map, GGPU_MOST_INPUTS));
      return;
    }
  map_join (map, n, task->step->to.is_floats ? 1 : task->input->codec->unit);
  if (task->step->to.is_floats)
    ggpu_tile_map_write (task->output, x, y, n, map->values);
  else if (ggpu_step_restores_bits (task->step))
    map_write_restoring (map, x, y, n);
  else
    ggpu_row_write (task, x, y, n, map->values);
}

/* A picture without alpha shows the formula an opaque one. */
static void
map_fill_alpha (const Map *map, int input)
{
  int first = map->task->step->from.channels * GGPU_PLANE_LENGTH;

  for (int i = first; i < first + GGPU_PLANE_LENGTH; i++)
    if (map->is_double)
      ((double *)map_plane (map, input))[i] = 1;
    else
      ((float *)map_plane (map, input))[i] = 1;
}

static gboolean
task_is_grey (const GgpuTask *task)
{
  const GgpuStep *step = task->step;

  for (int i = 0; i < step->n_inputs; i++)
    if (step->input_floats[i] != 1 || !gegl_rectangle_contains (&task->input[i].rect, &task->block))
      return FALSE;
  return step->to.is_floats && step->to.channels == 1 && !ggpu_step_needs_double (step)
         && step->from.channels - step->from.has_alpha == 1;
}

/* Makes as much of `part` as lies in one view of each image, with no copy, and cuts it to that. */
static void
grey_part_make (const GgpuTask *task, GeglRectangle *part)
{
  const GgpuStep *step = task->step;
  const GgpuView *output = ggpu_tile_map_view_at (task->output, part->x, part->y);
  const GgpuView *inputs[GGPU_MOST_INPUTS];

  gegl_rectangle_intersect (part, part, &output->rect);
  for (int i = 0; i < GGPU_MOST_INPUTS; i++)
    {
      inputs[i] = ggpu_input_view_at (&task->input[i < step->n_inputs ? i : 0], part->x, part->y);
      gegl_rectangle_intersect (part, part, &inputs[i]->rect);
    }
  for (int y = part->y; y < part->y + part->height; y++)
    {
      const float *in[GGPU_MOST_INPUTS];

      for (int i = 0; i < GGPU_MOST_INPUTS; i++)
        in[i] = (const float *)ggpu_view_pixel (inputs[i], part->x, y, sizeof (float));
      step->formula->GGPU_ISA (run_grey) (
          in, (float *)ggpu_view_pixel (output, part->x, y, sizeof (float)), part->width,
          step->numbers, step->measured);
    }
}

/* The views of a grid's row are all as tall, and so are these parts. */
static void
grey_run (const GgpuTask *task)
{
  const int right = task->block.x + task->block.width;
  const int bottom = task->block.y + task->block.height;
  GeglRectangle part = task->block;

  for (int y = task->block.y; y < bottom; y += part.height)
    for (int x = task->block.x; x < right; x += part.width)
      {
        part = (GeglRectangle){ x, y, right - x, bottom - y };
        grey_part_make (task, &part);
      }
}

static void
planes_run (const GgpuTask *task)
{
  const GgpuStep *step = task->step;
  const GeglRectangle *block = &task->block;
  gboolean is_double = ggpu_step_needs_double (step);
  gsize size = is_double ? sizeof (GgpuDoublePlanes) : sizeof (GgpuFloatPlanes);
  GgpuFormulaFunc *formula = is_double ? step->formula->run_double : step->formula->GGPU_ISA (run);
  Map map = { task, is_double, ggpu_scratch_take (task->scratch, size),
              ggpu_scratch_take (task->scratch, sizeof (GgpuChunk)) };

  if (ggpu_scratch_failed (task->scratch))
    return;
  memset (map.planes, 0, size);
  for (int i = 0; i < step->n_inputs; i++)
    if (step->input_floats[i] == 0 && !step->from.has_alpha)
      map_fill_alpha (&map, i);
  for (int y = block->y; y < block->y + block->height; y++)
    for (int x = block->x; x < block->x + block->width; x += GGPU_PLANE_LENGTH)
      {
        int n = MIN (block->x + block->width - x, GGPU_PLANE_LENGTH);

        for (int i = 0; i < step->n_inputs; i++)
          map_read (&map, i, x, y, n);
        formula (map.planes, n, step->from.channels - step->from.has_alpha, step->numbers,
                 step->measured);
        map_write (&map, x, y, n);
      }
}

static void
map_run (const GgpuTask *task)
{
  if (task_is_grey (task))
    grey_run (task);
  else
    planes_run (task);
}

const GgpuMethod GGPU_ISA (ggpu_method_map) = {
  .name = "point",
  .accepts = map_accepts,
  .run = map_run,
};
