/* The nodes around a filter's own. */
#pragma once

#include <gegl-plugin.h>

/* All nodes that feed the operation's, however indirectly. The array holds no references. */
GPtrArray *ggpu_nodes_before (GeglOperation *operation);

/* The operation's node, and all that it feeds. */
GPtrArray *ggpu_nodes_from (GeglOperation *operation);

/* Whether a pad is fed straight from a buffer, or not at all. */
gboolean ggpu_pad_is_stored (GeglOperation *operation, const char *pad);

/* The node that reads the operation's output, or NULL if none or several do. */
GeglNode *ggpu_only_reader (GeglOperation *operation);

/* Whether that node is a sink. */
gboolean ggpu_reader_is_sink (GeglOperation *operation);
