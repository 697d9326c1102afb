#include "base/chain.h"

static const char job_key[] = "gegl-gpu-job";

GgpuJob *
ggpu_job_new (GeglOperationContext *context, const char *name, const GgpuPlan *plan)
{
  GObject *input = gegl_operation_context_get_object (context, "input");
  GgpuJob *job = g_object_steal_data (input, job_key);

  if (job)
    return job;

  job = g_new (GgpuJob, 1);
  *job = (GgpuJob){ g_strdup (name), ggpu_plan_ref (plan), GEGL_BUFFER (g_object_ref (input)) };
  return job;
}

void
ggpu_job_free (GgpuJob *job)
{
  g_free (job->name);
  ggpu_plan_unref (job->plan);
  g_object_unref (job->input);
  g_free (job);
}

static GeglNode *
only_reader (GeglOperation *operation)
{
  g_autofree GeglNode **readers = NULL;

  return gegl_node_get_consumers (operation->node, "output", &readers, NULL) == 1 ? readers[0]
                                                                                  : NULL;
}

GeglOperation *
ggpu_chain_next (GeglOperation *operation, GeglOperationContext *context)
{
  GeglNode *reader = only_reader (operation);

  if (!reader || gegl_node_get_passthrough (reader)
      || !gegl_operation_context_node_get_context (context, reader))
    return NULL;
  return gegl_node_get_gegl_operation (reader);
}

gboolean
ggpu_chain_ends_before_sink (GeglOperation *operation, GeglOperationContext *context)
{
  GeglNode *reader = only_reader (operation);

  return reader && GEGL_IS_OPERATION_SINK (gegl_node_get_gegl_operation (reader))
         && !gegl_operation_context_node_get_context (context, reader);
}

gboolean
ggpu_chain_hand_on (GeglOperationContext *context, const GgpuJob *job, const char *name,
                    const GgpuPlan *plan)
{
  GgpuPlan *joined = ggpu_plan_join (job->plan, plan);
  if (!joined)
    return FALSE;

  GgpuJob *next = g_new (GgpuJob, 1);
  *next = (GgpuJob){ g_strjoin ("+", job->name, name, NULL), joined, g_object_ref (job->input) };

  GeglBuffer *carrier = gegl_buffer_new (GEGL_RECTANGLE (0, 0, 0, 0), job->plan->output.format);
  g_object_set_data_full (G_OBJECT (carrier), job_key, next, (GDestroyNotify)ggpu_job_free);
  gegl_operation_context_take_object (context, "output", G_OBJECT (carrier));
  return TRUE;
}
