module cortexbuild.local/cortexbuild

go 1.25
