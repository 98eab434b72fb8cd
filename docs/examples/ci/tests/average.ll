; RUN: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | gcnsim diff %s --against - --strict
define amdgpu_kernel void @average(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %both = and i32 %a, %b
  %either = xor i32 %a, %b
  %half = lshr i32 %either, 1
  %sum = add i32 %both, %half
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
