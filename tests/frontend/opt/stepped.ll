; Flat addresses that are linear in the counter, which should become stepped global pointers.
define amdgpu_kernel void @f(ptr %in, ptr addrspace(1) %out, i8 %width) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %n = sext i8 %width to i32
  br label %l
l:
  %k = phi i32 [-2, %entry], [%next, %l]
  %sum = phi i32 [0, %entry], [%s2, %l]
  %row = mul nsw i32 %k, %n
  %at = add nsw i32 %row, %id
  %p = getelementptr {i32, i32}, ptr %in, i32 %at, i32 1
  %a = load i32, ptr %p
  %k1 = or disjoint i32 %k, 1
  %row1 = mul nsw i32 %k1, %n
  %wide = sext i32 %row1 to i64
  %q = getelementptr i64, ptr %in, i64 %wide
  %b = load i32, ptr %q
  %s1 = mul i32 %sum, %a
  %s2 = add i32 %s1, %b
  %next = add nsw i32 %k, 2
  %more = icmp slt i32 %next, 6
  br i1 %more, label %l, label %o
o:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %s2, ptr addrspace(1) %mine
  ret void
}
