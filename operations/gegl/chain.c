#include "gegl/chain.h"

#include "gegl/neighbours.h"

static const char chain_key[] = "gegl-gpu-chain";

gboolean
ggpu_chain_is_waiting (GeglOperationContext *context)
{
  return g_object_get_data (gegl_operation_context_get_object (context, "input"), chain_key)
         != NULL;
}

GgpuChain *
ggpu_chain_new (GeglOperationContext *context, const char *name, const GgpuPlan *plan)
{
  GObject *input = gegl_operation_context_get_object (context, "input");
  GgpuChain *chain = g_object_steal_data (input, chain_key);

  if (chain)
    return chain;

  chain = g_new (GgpuChain, 1);
  *chain = (GgpuChain){ g_strdup (name), ggpu_plan_ref (plan), GEGL_BUFFER (g_object_ref (input)) };
  return chain;
}

void
ggpu_chain_free (GgpuChain *chain)
{
  g_free (chain->name);
  ggpu_plan_unref (chain->plan);
  g_object_unref (chain->input);
  g_free (chain);
}

GeglOperation *
ggpu_chain_next (GeglOperation *operation, GeglOperationContext *context)
{
  GeglNode *reader = ggpu_only_reader (operation);

  if (!reader || gegl_node_get_passthrough (reader)
      || !gegl_operation_context_node_get_context (context, reader))
    return NULL;
  return gegl_node_get_gegl_operation (reader);
}

gboolean
ggpu_chain_ends_before_sink (GeglOperation *operation, GeglOperationContext *context)
{
  return ggpu_reader_is_sink (operation)
         && !gegl_operation_context_node_get_context (context, ggpu_only_reader (operation));
}

gboolean
ggpu_chain_hand_on (GeglOperationContext *context, const GgpuChain *chain, const char *name,
                    const GgpuPlan *plan)
{
  GgpuPlan *joined = ggpu_plan_join (chain->plan, plan);
  if (!joined)
    return FALSE;

  GgpuChain *next = g_new (GgpuChain, 1);
  *next = (GgpuChain){ g_strjoin ("+", chain->name, name, NULL), joined,
                       g_object_ref (chain->input) };

  GeglBuffer *carrier = gegl_buffer_new (GEGL_RECTANGLE (0, 0, 0, 0), chain->plan->output.format);
  g_object_set_data_full (G_OBJECT (carrier), chain_key, next, (GDestroyNotify)ggpu_chain_free);
  gegl_operation_context_take_object (context, "output", G_OBJECT (carrier));
  return TRUE;
}
