#pragma once

/* Tells gettext where our catalogues are: in the user's installation if there is one, and else
 * under the prefix that the build was configured with. */
void ggpu_translations_bind (void);
