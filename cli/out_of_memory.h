/* Ends the command with a message and exit status 2 when memory runs out. */
#ifndef CLI_OUT_OF_MEMORY_H
#define CLI_OUT_OF_MEMORY_H

/* Extends that to the libraries' allocations and to the stack. Call it first. */
void catch_out_of_memory(void);

#endif
