; Accesses that must stay in order. Each kernel must match the interpreter.
@cell = internal addrspace(3) global i32 undef

; The flat load may not join the vector load of %in, which the store to LDS does not hold back.
define amdgpu_kernel void @flat_load_after_lds_store(ptr addrspace(1) %out, ptr addrspace(1) %in,
    i1 %from_lds) "amdgpu-flat-work-group-size"="1,1" {
  %shared = addrspacecast ptr addrspace(3) @cell to ptr
  %global = addrspacecast ptr addrspace(1) %in to ptr
  %either = select i1 %from_lds, ptr %shared, ptr %global
  store volatile i32 77, ptr addrspace(3) @cell
  %first = load i16, ptr addrspace(1) %in
  store i16 %first, ptr addrspace(3) @cell
  %second = load i32, ptr %either
  store i32 %second, ptr addrspace(1) %out
  ret void
}
