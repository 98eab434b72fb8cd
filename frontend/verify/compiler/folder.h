/* Folders that hold work in progress. */
#ifndef FRONTEND_VERIFY_COMPILER_FOLDER_H
#define FRONTEND_VERIFY_COMPILER_FOLDER_H

void folder_remove(const char *path); /* with all that it holds */

#endif
