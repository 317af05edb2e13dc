#!/usr/bin/env perl
# Uses nothing that docs/protocol.md does not say.
use strict;
use warnings;
use List::Util qw(all any first sum0);

$| = 1;

my ($size, @cells, %below, %lines_through);
my (%balls, $white_to_move, $winner);

sub cell { my ($level, $file, $rank) = @_; $level . chr(96 + $file) . $rank }

sub set_size {
    $size = shift;
    @cells = %below = %lines_through = ();
    for my $level (1 .. $size) {
        my @side = 1 .. $size + 1 - $level;
        for my $rank (@side) {
            for my $file (@side) {
                push @cells, cell($level, $file, $rank);
                $below{ $cells[-1] } =
                  [ $level == 1 ? () : map { cell($level - 1, $file + $_ % 2, $rank + ($_ > 1)) } 0 .. 3 ];
            }
        }
        next if @side == 1;
        my @lines = ([ map { cell($level, $_, $_) } @side ], [ map { cell($level, $_, @side + 1 - $_) } @side ]);
        for my $fixed (@side) {
            push @lines, [ map { cell($level, $fixed, $_) } @side ], [ map { cell($level, $_, $fixed) } @side ];
        }
        for my $line (@lines) { push @{ $lines_through{$_} }, $line for @$line }
    }
    set_position('startpos');
}

sub moves { $winner ? () : grep { !$balls{$_} && all { $balls{$_} } @{ $below{$_} } } @cells }

sub in_a_line {
    my $colour = $balls{ $_[0] };
    any { all { ($balls{$_} // '') eq $colour } @$_ } @{ $lines_through{ $_[0] } // [] };
}

sub play {
    my $move = shift;
    $balls{$move} = $white_to_move ? 'w' : 'b';
    $winner = $balls{$move} if in_a_line($move);
    $white_to_move = !$white_to_move;
}

sub after {
    my ($move, $question) = @_;
    play($move);
    my $answer = $question->();
    delete $balls{$move};
    ($winner, $white_to_move) = (undef, !$white_to_move);
    $answer;
}

sub set_position {
    my ($kind, @words) = @_;
    ($winner, $white_to_move, %balls) = (undef, 1);
    if ($kind eq 'fen') {
        my @characters = shift(@words) =~ /[wb.]/g;
        $characters[$_] eq '.' or $balls{ $cells[$_] } = $characters[$_] for 0 .. $#cells;
        $white_to_move = shift(@words) eq 'w';
        $winner = $balls{$_} for grep { in_a_line($_) } keys %balls;
    }
    play($_) for @words[ 1 .. $#words ];
}

sub perft {
    my $depth = shift;
    $depth ? sum0 map { after($_, sub { perft($depth - 1) }) } moves() : 1;
}

sub winning_move { first { after($_, sub { $winner }) } moves() }

sub choose {
    my @safe = grep { !after($_, \&winning_move) } moves();
    @safe = moves() unless @safe;
    winning_move() // $safe[ rand @safe ];
}

set_size(4);
while (my $line = <STDIN>) {
    for (join ' ', split ' ', $line) {
        if (/^ugi$/) {
            print "id name Perl from the manual\n",
              "option name Size type spin default 4 min 3 max 6\n",
              "option name Seed type spin default 0 min 0 max 2147483647\n", "ugiok\n";
        }
        elsif (/^isready$/)                         { print "readyok\n" }
        elsif (/^setoption name Size value (\d+)$/) { set_size($1) }
        elsif (/^setoption name Seed value (\d+)$/) { srand $1 }
        elsif (/^position (.+)/)                    { set_position(split ' ', $1) }
        elsif (/^go perft (\d+)/)                   { print 'nodes ', perft($1), "\n" }
        elsif (/^go\b/)                             { print 'bestmove ', choose(), "\n" }
        elsif (/^query p1turn$/)                    { print 'response ', $white_to_move ? 'true' : 'false', "\n" }
        elsif (/^query gameover$/)                  { print 'response ', $winner ? 'true' : 'false', "\n" }
        elsif (/^query result$/) { print 'response ', !$winner ? 'none' : $winner eq 'w' ? 'p1win' : 'p2win', "\n" }
        elsif (/^quit$/)         { exit }
    }
}
