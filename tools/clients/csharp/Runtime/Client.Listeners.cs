using System;

namespace Tickbox
{
    // A listener may call anything of its client but Update. If it throws, the exception leaves Update,
    // and the next Update carries on with the next notice.
    public sealed partial class Client
    {
        private readonly NoticeQueue notices = new NoticeQueue();

        /// <summary>After each join, once there is a state.</summary>
        public event Action<Welcome> Welcomed;

        public event Action<ClientStatus> StatusChanged;

        public event Action<PredictionLevel> PredictionChanged;

        /// <summary>The server has confirmed a later state.</summary>
        public event Action<View> StateChanged;

        /// <summary>What really happened, once.</summary>
        public event Action<GameEvent> EventConfirmed;

        /// <summary>What is foreseen, once. It is later confirmed or cancelled.</summary>
        public event Action<GameEvent> EventPredicted;

        public event Action<GameEvent> EventCancelled;

        /// <summary>The first news of each event, predicted or not: the time to play its sound.</summary>
        public event Action<GameEvent> Cue;

        public event Action<Ack> Acked;

        /// <summary>The room has reached the tick of an <see cref="Advance"/>, and this is its state.</summary>
        public event Action<View> Advanced;

        public event Action<Correction> Corrected;

        /// <summary>An error after which the client carries on.</summary>
        public event Action<TickboxException> Error;

        /// <summary>The client has closed for good, or could not join.</summary>
        public event Action<TickboxException> Closed;

        private void TellListeners()
        {
            for (string type; !core.IsDisposed && (type = notices.MoveNext(core)) != null;) Tell(type);
        }

        // `?.Invoke` works out its argument only if there is a listener.
        private void Tell(string type)
        {
            switch (type)
            {
                case "welcome":
                    OnWelcome(new Welcome(JsonText.Parse(notices.Line)));
                    break;
                case "status":
                    OnStatus(notices.Parse()["status"]);
                    break;
                case "prediction":
                    OnPrediction(notices.Parse()["level"]);
                    break;
                case "state":
                    StateChanged?.Invoke(state);
                    break;
                case "event":
                    OnEvent(EventConfirmed, predicted: false);
                    break;
                case "predicted":
                    OnEvent(EventPredicted, predicted: true);
                    break;
                case "cancelled":
                    EventCancelled?.Invoke(new GameEvent(notices.Parse()["event"]));
                    break;
                case "ack":
                    Acked?.Invoke(new Ack(notices.Parse()));
                    break;
                case "advanced":
                    Advanced?.Invoke(state);
                    break;
                case "pong":
                    RoundTripMs = notices.Parse()["round_trip_ms"].AsDouble();
                    break;
                case "correction":
                    Corrected?.Invoke(new Correction(notices.Parse()));
                    break;
                case "error":
                    Error?.Invoke(ErrorOf(notices.Parse()));
                    break;
                case "close":
                    CloseReason = ErrorOf(notices.Parse());
                    Closed?.Invoke(CloseReason);
                    break;
            }
        }

        private void OnWelcome(Welcome welcome)
        {
            Welcome = welcome;
            if (!welcome.Resumed) inputs = welcome.Player == 0 ? null : new HeldInputs(welcome);
            Welcomed?.Invoke(welcome);
        }

        private void OnStatus(JsonValue status)
        {
            Status = status.Is("connected") ? ClientStatus.Connected
                : status.Is("reconnecting") ? ClientStatus.Reconnecting
                : status.Is("closed") ? ClientStatus.Closed
                : ClientStatus.Connecting;
            StatusChanged?.Invoke(Status);
        }

        private void OnPrediction(JsonValue level)
        {
            Prediction = level.Is("controller") ? PredictionLevel.Controller
                : level.Is("own") ? PredictionLevel.Own
                : level.Is("world") ? PredictionLevel.World
                : PredictionLevel.None;
            PredictionChanged?.Invoke(Prediction);
        }

        private void OnEvent(Action<GameEvent> listener, bool predicted)
        {
            if (listener == null && Cue == null) return;
            var gameEvent = new GameEvent(notices.Parse()["event"]);
            listener?.Invoke(gameEvent);
            if (!core.IsDisposed && (predicted || gameEvent.Predicted == 0)) Cue?.Invoke(gameEvent);
        }

        private TickboxException ErrorOf(JsonValue notice)
        {
            string code = notice["code"].AsString();
            string message = notice["message"].AsString();
            if (code != "unreachable") return new TickboxException(code, message);
            // The core knows neither the address nor what the socket said.
            Exception cause = connection.Failure;
            string detail = cause == null ? "" : ": " + cause.GetBaseException().Message;
            return new TickboxException(code, $"{message} at {address}{detail}", cause);
        }
    }
}
