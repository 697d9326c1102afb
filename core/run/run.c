#include "run/run.h"

#include "native/native.h"

gboolean
ggpu_run (const GgpuRequest *request, GError **error)
{
  const GgpuPlan *plan = request->plan;
  GgpuSource source = ggpu_source_for_buffer (request->input, plan->input.format, &request->bounds);
  GgpuSink sink = ggpu_sink_for_buffer (request->output);

  if (plan->n_steps == 0)
    {
      gegl_buffer_copy (request->input, &request->rect, GEGL_ABYSS_NONE, request->output, NULL);
      return TRUE;
    }
  return ggpu_native_render (plan, &source, &sink, &request->rect, error);
}
