package tui

import (
	"context"
	"io"
	"runtime"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"revq/internal/rules/pr"
	"revq/internal/rules/settings"
	"revq/internal/service/inbox"
	"revq/internal/service/outbox"
	"revq/tui/internal/actions"
	"revq/tui/internal/comments"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/list"
	"revq/tui/internal/pull"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// model is the root: a stack of screens, a status line and a footer. It is the screens' ui.Host.
type model struct {
	Options
	*workers
	painter   painter
	keyboard  keyboard
	keys      keys.Map
	theme     *theme.Theme
	refresher *inbox.Refresher
	actions   *actions.Actions
	list      *list.Screen // nil if one pull request was asked for
	viewPrefs files.ViewPrefs
	talkPrefs comments.Prefs
	markdown  markdownCache
	finishing bool // this Update is for the end of some work, and not for a key

	stack    []ui.Screen
	commands []tea.Cmd // asked for during this Update
	focused  pr.Ref    // what the refresher was last told is open, if there is no list

	status  ui.Line
	fadesAt *time.Time // nil for a status that stays

	unsent        []outbox.Action
	readingUnsent bool
	unsentStale   bool // it changed while it was being read
	flushing      bool
	flushedAt     time.Time

	terminalIsLent bool
	regainedAt     time.Time

	width, height int
	topRow        int // where the top screen starts
	frame         string
}

func newModel(ctx context.Context, options Options, terminal io.Writer, profile termenv.Profile) (*model, error) {
	m := &model{
		Options: options,
		workers: newWorkers(ctx),
		painter: painter{terminal: terminal},
		theme:   &theme.Theme{Profile: profile},
	}
	m.actions = &actions.Actions{
		Host: m, Pulls: m.Pulls, Marks: m.Marks, Reviews: m.Reviews, Landing: m.Landing, Outbox: m.Outbox,
		Analysis: m.Analysis, ShowLine: m.showLine,
		Related: m.Related,
	}
	m.keyboard.escapeReadsAsAlt = runtime.GOOS != "windows"
	m.refresher = m.Inbox.NewRefresher(nil, options.Settings.Refresh)
	return m, m.use(options.Settings)
}

func (m *model) use(s settings.Settings) error {
	table, err := keyMap(s)
	if err != nil {
		return err
	}
	m.keys = table
	dark := s.Mode == settings.Dark || (s.Mode != settings.Light && lipgloss.HasDarkBackground())
	m.Settings = s
	m.theme = &theme.Theme{Profile: m.theme.Profile, Dark: dark, ASCII: s.ASCII, Colors: s.Colors}
	if m.list != nil {
		m.list.Use(s.Queries, s.Repos, s.Refresh)
	}
	return nil
}

// start draws the first frame from the store. Work waits until that is on screen, unless it is empty.
func (m *model) start(send func(tea.Msg)) {
	m.send = send
	if s := m.Settings; m.Start == nil {
		options := list.Options{
			Inbox: m.refresher, Pulls: m.Pulls, Related: m.Related,
			Open: m.openRow, OpenItem: m.openItem, Save: m.saveQuery,
		}
		front := m.Inbox.CachedTop(s.Queries[0])
		m.list = list.New(m, options, s.Queries, s.Repos, s.Refresh, front)
		m.Push(m.list)
		if front.Count == 0 {
			m.begin()
		}
	} else {
		m.openPull(*m.Start, nil, pull.Conversation, false)
	}
	m.render()
	m.Go(func(ctx context.Context) func() {
		m.refresher.Run(ctx)
		return nil
	})
	m.listen()
	m.readUnsent()
	m.flush()
}

func (m *model) listen() {
	ui.Load(m, m.Inbox.NextChange, func(change inbox.Change, err error) {
		if err != nil {
			return
		}
		for _, screen := range slices.Clone(m.stack) {
			if watcher, ok := screen.(ui.Watcher); ok {
				watcher.Changed(change)
			}
		}
		m.readUnsent()
		m.listen()
	})
}

type ticked struct{}

func nextTick() tea.Cmd { return tea.Tick(tick, func(time.Time) tea.Msg { return ticked{} }) }

func (m *model) Init() tea.Cmd {
	m.painter.reset()
	m.painter.paint(m.frame)
	m.begin()
	return nextTick()
}

func (m *model) View() string { return m.frame }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case finished:
		m.finishing = true
		msg()
		m.finishing = false
	case keysPaused:
		if !m.onPause(msg) {
			return m, nil
		}
	case tea.KeyMsg:
		m.onKeys(msg)
	case tea.MouseMsg:
		m.onMouse(msg)
	case tea.WindowSizeMsg:
		if m.width != msg.Width || m.height != msg.Height {
			m.width, m.height = msg.Width, msg.Height
			m.painter.reset()
		}
	case tea.ResumeMsg:
		m.regainTerminal()
	case ticked:
		m.onTick()
	default:
		return m, nil
	}
	m.render()
	m.painter.paint(m.frame)
	commands := m.commands
	m.commands = nil
	return m, tea.Batch(commands...)
}

func (m *model) regainTerminal() {
	m.commands = append(m.commands, tea.EnableMouseCellMotion)
	m.painter.reset()
}

func (m *model) onTick() {
	m.commands = append(m.commands, nextTick())
	if m.fadesAt != nil && time.Now().After(*m.fadesAt) {
		m.SetStatus(ui.Plain, "")
	}
	if time.Since(m.flushedAt) > flushEvery && outbox.IsDue(m.unsent) {
		m.flush()
	}
}

func (m *model) top() ui.Screen { return m.stack[len(m.stack)-1] }

// Push implements ui.Host.
func (m *model) Push(screen ui.Screen) {
	if m.finishing {
		holdsText := screen.Scopes()[0] == keys.Editor
		if !m.keyboard.awaitsScreen && !holdsText {
			return
		}
		m.keyboard.awaitsScreen = false
	}
	m.stack = append(m.stack, screen)
}

// Pop implements ui.Host. The last screen stays, and the program ends.
func (m *model) Pop(screen ui.Screen) {
	if len(m.stack) == 1 {
		m.commands = append(m.commands, tea.Quit)
		return
	}
	m.stack = slices.DeleteFunc(m.stack, func(other ui.Screen) bool { return other == screen })
	if closer, ok := screen.(ui.Closer); ok {
		closer.Close()
	}
}

// Key implements ui.Host.
func (m *model) Key(action keys.Action) string { return m.keys.Of(action).Key() }

// Keys implements ui.Host.
func (m *model) Keys(action keys.Action) []string { return m.keys.Of(action).Keys }
