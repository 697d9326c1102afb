/* Tells when a file needs reading again. */
#pragma once

/* A cheap string that changes when the file does, or appears, or goes. */
char *ggpu_file_stamp (const char *path);
