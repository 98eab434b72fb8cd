; Counts the active lanes, by summing a 1 from each.
define amdgpu_kernel void @count_lanes(ptr addrspace(1) %out) {
  %count = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 1, i32 0)
  store i32 %count, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)
