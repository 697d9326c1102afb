/* Tells when a file needs reading again. */
#pragma once

/* A cheap string that changes when the file does, or appears, or goes. */
char *ggpu_file_stamp (const char *path);

/* The path with the home folder in place of a leading "~/". No shell does that for a dialog, or
 * after "name=". ggpu_file_stamp() does it too. */
char *ggpu_path_expand (const char *path);
