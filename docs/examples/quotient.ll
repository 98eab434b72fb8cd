; Divides in 64 bits, so that even -2147483648 / -1 has its answer.
define amdgpu_kernel void @quotient(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %divisor) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %dividend = load i32, ptr addrspace(1) %from
  %a = sext i32 %dividend to i64
  %b = sext i32 %divisor to i64
  %q = sdiv i64 %a, %b
  store i64 %q, ptr addrspace(1) %to
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
