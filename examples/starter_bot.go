// A bot in Go. It reads an observation from each line of input, and answers each with a line.
// It makes the same choices as starter_bot.py. Print to os.Stderr to see your own messages.
//
//	GOOS=wasip1 GOARCH=wasm go build -ldflags=-s -o starter_bot.wasm starter_bot.go
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
	"slices"
	"strings"
)

const ranks = "23456789TJQKA"

// Observation has the fields that this bot reads. Add any others that you need.
type Observation struct {
	Hand     []string
	Trump    string
	Decision struct {
		Type    string
		Options []string
		Min     int
	}
}

// choose is your bot. This one plays its highest card, and parts with its lowest.
func choose(seen Observation) []string {
	options := seen.Decision.Options
	switch seen.Decision.Type {
	case "bid":
		return []string{"5"}
	case "meez":
		return []string{"pass"}
	case "trump":
		hand := strings.Join(seen.Hand, "")
		longer := func(a, b string) int { return strings.Count(hand, a) - strings.Count(hand, b) }
		return []string{slices.MaxFunc(options, longer)}
	}
	strength := func(card string) int {
		if card[1:] == seen.Trump {
			return len(ranks) + strings.IndexByte(ranks, card[0])
		}
		return strings.IndexByte(ranks, card[0])
	}
	slices.SortStableFunc(options, func(a, b string) int { return strength(a) - strength(b) })
	if seen.Decision.Type == "play" {
		return options[len(options)-1:]
	}
	return options[:seen.Decision.Min]
}

func main() {
	// Load any weights here. Until the first read, the time does not come off your clock.
	lines, answers := bufio.NewScanner(os.Stdin), json.NewEncoder(os.Stdout)
	lines.Buffer(make([]byte, 1<<16), 1<<20) // Each read costs time in the sandbox.
	for lines.Scan() {
		var seen Observation
		if err := json.Unmarshal(lines.Bytes(), &seen); err != nil {
			log.Fatal(err)
		}
		answers.Encode(map[string][]string{"choice": choose(seen)})
	}
}
