; Correct code with something of every kind that verifier.c plants a fault in.

define i32 @callee(i32 %x) noinline {
  %r = mul i32 %x, %x
  ret i32 %r
}

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n, i32 %m) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %least = icmp ult i32 %n, %m
  %bound = select i1 %least, i32 %n, i32 77
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ %x, %entry ], [ %merged, %latch ]
  %small = icmp ult i32 %sum, %m
  br i1 %small, label %then, label %latch

then:
  %product = mul i32 %sum, %n
  store volatile i32 %product, ptr addrspace(1) %out
  br label %latch

latch:
  %merged = phi i32 [ %product, %then ], [ %id, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %bound
  br i1 %again, label %loop, label %exit

exit:
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %merged, i32 273, i32 15, i32 15, i1 false)
  %mixed = xor i32 %moved, %id
  %all = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %mixed)
  %called = call i32 @callee(i32 %all)
  %result = sub i32 %called, %x
  store i32 %result, ptr addrspace(1) %out
  ret void
}
