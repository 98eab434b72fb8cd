; Each work-item prints "n:ID four 2.5 -1,7".
@f = addrspace(4) constant [22 x i8] c"n:%d %s %.1f %v2hhd\0A\00\00"
@s = addrspace(4) constant [5 x i8] c"four\00"
declare i32 @printf(ptr addrspace(4), ...)
define amdgpu_kernel void @k() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @f, i32 %id, ptr addrspace(4) @s, double 2.5, <2 x i8> <i8 -1, i8 7>)
  ret void
}
