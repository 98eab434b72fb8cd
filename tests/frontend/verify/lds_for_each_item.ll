; Only the last work-items of the largest workgroup reach the end of @slots.
@slots = internal addrspace(3) global [1024 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @slots, i32 %id
  store volatile i32 %a, ptr addrspace(3) %slot
  store i32 %a, ptr addrspace(1) %out
  ret void
}
