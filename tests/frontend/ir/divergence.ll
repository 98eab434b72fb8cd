; Each case continues the entry block of a kernel, in which %did is the work-item, %dc a divergent
; condition and %uc a uniform one. Values are named for what they must be found to be: d for
; divergent, u for uniform.

; case: a divergent branch around a uniform one
  br i1 %dc, label %a, label %b
a:
  br i1 %uc, label %a1, label %a2
a1:
  br label %a2
a2:
  %u1 = phi i32 [1, %a], [2, %a1]
  br label %b
b:
  %d1 = phi i32 [0, %entry], [%u1, %a2]
  %u2 = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %d1)
  %d2 = load i32, ptr addrspace(5) null
  %u3 = load i32, ptr addrspace(1) null
  ret void

; case: lanes leave a loop at different times
  br label %loop
loop:
  %u1 = phi i32 [0, %entry], [%u2, %loop]
  %u2 = add i32 %u1, 1
  %d1 = icmp ult i32 %u2, %did
  br i1 %d1, label %loop, label %out
out:
  %d2 = add i32 %u2, 1
  ret void

; case: the exit is uniform, but only some lanes come to it in each iteration
  br label %loop
loop:
  %u1 = phi i32 [0, %entry], [%u2, %latch]
  br i1 %dc, label %test, label %latch
test:
  br i1 %uc, label %out, label %latch
latch:
  %u2 = add i32 %u1, 1
  br label %loop
out:
  %d1 = phi i32 [%u1, %test]
  ret void

; case: lanes meet again inside the loop, so they all leave it together
  br label %loop
loop:
  %u1 = phi i32 [0, %entry], [%u2, %latch]
  br i1 %dc, label %side, label %latch
side:
  br label %latch
latch:
  %u2 = add i32 %u1, 1
  br i1 %uc, label %loop, label %out
out:
  %u3 = phi i32 [%u2, %latch]
  ret void

; case: lanes go round by different back edges
  br label %loop
loop:
  %d1 = phi i32 [0, %entry], [1, %a], [2, %b]
  br i1 %dc, label %a, label %b
a:
  br label %loop
b:
  br label %loop

; case: a cycle with two entries
  br i1 %dc, label %a, label %b
a:
  %d1 = phi i32 [0, %entry], [1, %b]
  br label %b
b:
  br i1 %uc, label %a, label %out
out:
  ret void
