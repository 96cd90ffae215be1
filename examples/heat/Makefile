FC = xcuf
FFLAGS = -O2 -fopenmp
VPATH = src:app

heat: main.o rod.o material.o
	$(FC) $(FFLAGS) $^ -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $< -o $@

main.o: rod.o
rod.o: material.o
