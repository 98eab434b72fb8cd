/* The layouts of RDNA's memory instructions. */
#ifndef ISA_ENCODING_RDNA_MEMORY_H
#define ISA_ENCODING_RDNA_MEMORY_H

#define GFX10_MEMORY_LAYOUTS
#define GFX11_MEMORY_LAYOUTS
#define GFX12_MEMORY_LAYOUTS

#endif
