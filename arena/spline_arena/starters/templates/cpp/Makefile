CXXFLAGS ?= -O2 -Wall -Wextra
OBJECTS := $(patsubst %.cpp,%.o,$(wildcard *.cpp))

bot: $(OBJECTS)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $(OBJECTS) -o bot

%.o: %.cpp $(wildcard *.hpp) Makefile
	$(CXX) -std=c++17 $(CXXFLAGS) -c $< -o $@

.PHONY: clean
clean:
	rm -f bot $(OBJECTS)
