%L = type { i32, %L addrspace(1)* }

define void @f(%L addrspace(1)* %l, void (i32)* %callee) {
  %p = getelementptr inbounds %L, %L addrspace(1)* %l, i64 0, i32 0
  %v = load i32, i32 addrspace(1)* %p, align 4
  call void %callee(i32 %v)
  ret void
}
